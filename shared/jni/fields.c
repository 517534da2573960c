// JNI's functions that read and write fields.
#include "jni/functions.h"

// A static field lies in the mirror of the class that declares it, whichever class the caller names.
static Ref field_base(jobject object, const Field *field) {
    return field->access & ACC_STATIC ? class_mirror(field->holder) : jni_ref(object);
}

static Value load(jobject object, jfieldID id) { return field_load(field_base(object, (Field *)id), (Field *)id); }

static void store(jobject object, jfieldID id, Value value) {
    field_store(field_base(object, (Field *)id), (Field *)id, value);
}

#define ACCESSORS(Name, Type, type, member)                                                                            \
    static Type get_##Name(JNIEnv *env, jobject object, jfieldID id) {                                                 \
        VM_ENTRY(env);                                                                                                 \
        return (Type)load(object, id).member;                                                                          \
    }                                                                                                                  \
    static void set_##Name(JNIEnv *env, jobject object, jfieldID id, Type value) {                                     \
        VM_ENTRY(env);                                                                                                 \
        store(object, id, (Value){.member = value});                                                                   \
    }
JNI_EACH_PRIMITIVE(ACCESSORS)

static jobject get_Object(JNIEnv *env, jobject object, jfieldID id) {
    VM_ENTRY(env);
    return jni_local(t, load(object, id).ref);
}

static void set_Object(JNIEnv *env, jobject object, jfieldID id, jobject value) {
    VM_ENTRY(env);
    store(object, id, (Value){.ref = jni_ref(value)});
}

void jni_add_field_functions(JniFunctions *table) {
#define ADD_ACCESSORS(Name, ...)                                                                                       \
    table->Get##Name##Field = table->GetStatic##Name##Field = get_##Name;                                              \
    table->Set##Name##Field = table->SetStatic##Name##Field = set_##Name;
    JNI_EACH_PRIMITIVE(ADD_ACCESSORS)
    ADD_ACCESSORS(Object, jobject)
}
