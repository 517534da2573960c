#include <jni.h>
#include <pthread.h>
#include <stdio.h>

#define J(f, ...) (*env)->f(env __VA_OPT__(, ) __VA_ARGS__)
#define NATIVE(type, name, ...) JNIEXPORT type JNICALL Java_Main_##name(JNIEnv *env, jclass cls, ##__VA_ARGS__)

static JavaVM *vm;
static jclass main_class;
static jobject strong, weak;
static int loads;

static jint registered(JNIEnv *env, jclass cls, jint v) { return v * 2 + loads; }
JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *loaded_by, void *reserved) {
    JNIEnv *env;
    JNINativeMethod method = {"registered", "(I)I", (void *)registered};
    vm = loaded_by;
    loads++;
    (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8);
    main_class = J(NewGlobalRef, J(FindClass, "Main"));
    J(RegisterNatives, main_class, &method, 1);
    return JNI_VERSION_1_8;
}
static void collect(JNIEnv *env) {
    jclass s = J(FindClass, "java/lang/System");
    J(CallStaticVoidMethod, s, J(GetStaticMethodID, s, "gc", "()V"));
    J(ExceptionCheck);
}
static jboolean holds(JNIEnv *env, jobject o) {
    jclass t = J(FindClass, "java/lang/Thread");
    jboolean held = J(CallStaticBooleanMethod, t, J(GetStaticMethodID, t, "holdsLock", "(Ljava/lang/Object;)Z"), o);
    return !J(ExceptionCheck) && held;
}

NATIVE(jstring, describe, jstring s) {
    char out[200];
    const char *utf = J(GetStringUTFChars, s, NULL);
    int n = sprintf(out, "chars %d bytes %d ", J(GetStringLength, s), J(GetStringUTFLength, s));
    for (const char *p = utf; *p; p++) n += sprintf(out + n, "%02x", *p & 255);
    J(ReleaseStringUTFChars, s, utf);
    return J(NewStringUTF, out);
}
NATIVE(jstring, wideText) {
    jchar c[] = {65, 0, 0xe9, 0xd800, 0xffff};
    return J(NewString, c, 5);
}
NATIVE(jint, arrays, jintArray a, jint mode) {
    jint *p = J(GetIntArrayElements, a, NULL), sum = 0, n = J(GetArrayLength, a);
    collect(env);
    for (int i = 0; i < n; i++) {
        sum += p[i];
        p[i] *= -10;
    }
    if (mode) J(ReleaseIntArrayElements, a, p, JNI_COMMIT);
    J(ReleaseIntArrayElements, a, p, mode ? JNI_ABORT : 0);
    return sum;
}
NATIVE(jdouble, critical, jdoubleArray a) {
    jdouble *p = J(GetPrimitiveArrayCritical, a, NULL), sum = p[0] + p[1];
    p[0] = -0.0;
    J(ReleasePrimitiveArrayCritical, a, p, 0);
    return sum;
}
NATIVE(void, region, jbyteArray a, jint from) {
    jbyte b[] = {7, -8, 9};
    J(SetByteArrayRegion, a, from, 3, b);
}
NATIVE(jobjectArray, strings, jint n, jobject last) {
    jobjectArray a = J(NewObjectArray, n, J(FindClass, "java/lang/String"), NULL);
    for (int i = 0; i < n - 1; i++) {
        char t[16];
        sprintf(t, "s%d", i);
        jstring s = J(NewStringUTF, t);
        J(SetObjectArrayElement, a, i, s);
        J(DeleteLocalRef, s);
    }
    J(SetObjectArrayElement, a, n - 1, last);
    return a;
}
NATIVE(jdouble, mixed, jint a, jfloat b, jlong c, jdouble d, jbyte e, jfloat f, jshort g, jdouble h, jchar i, jfloat j,
       jboolean k, jdouble l, jint m, jfloat n, jlong o, jdouble p, jbyte q, jfloat r, jobject s, jdouble t) {
    double all[] = {a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s != NULL, t}, sum = 0;
    for (int x = 0; x < 20; x++) sum += all[x] * (x + 1);
    return sum;
}
NATIVE(jobject, callMixed, jint style) {
    jmethodID m = J(GetStaticMethodID, cls, "takeMixed", "(BFJDCFZSLjava/lang/Object;)Ljava/lang/String;");
    jvalue v[] = {{.b = -1},    {.f = 2.5f}, {.j = 3LL << 40}, {.d = -4.5}, {.c = 'e'},
                  {.f = 6.25f}, {.z = 1},    {.s = -8},        {.l = cls}};
    return style ? J(CallStaticObjectMethodA, cls, m, v)
                 : J(CallStaticObjectMethod, cls, m, v[0].b, v[1].f, v[2].j, v[3].d, v[4].c, v[5].f, v[6].z, v[7].s,
                     v[8].l);
}
NATIVE(jbyte, narrow__I, jint v) { return (jbyte)v; }
NATIVE(jchar, narrow__J, jlong v) { return (jchar)v; }
NATIVE(jfloat, half_1of, jfloat v) { return v / 2; }
NATIVE(jstring, fields, jobject o) {
    jclass sub = J(GetObjectClass, o), base = J(GetSuperclass, sub);
    jfieldID b = J(GetFieldID, sub, "b", "B"), l = J(GetFieldID, sub, "l", "J"), d = J(GetFieldID, sub, "d", "D"),
             shared = J(GetStaticFieldID, sub, "shared", "I");
    jmethodID who = J(GetMethodID, base, "who", "()Ljava/lang/String;");
    J(SetByteField, o, b, J(GetByteField, o, b) * 3);
    J(SetLongField, o, l, J(GetLongField, o, l) + 1);
    J(SetDoubleField, o, d, J(GetDoubleField, o, d) / 4);
    J(SetStaticIntField, sub, shared, J(GetStaticIntField, sub, shared) << 4);
    jobject text = J(CallNonvirtualObjectMethod, o, base, who);
    if (J(ExceptionCheck)) return NULL;
    J(SetObjectField, o, J(GetFieldID, sub, "s", "Ljava/lang/String;"), text);
    return J(CallObjectMethod, o, who);
}
NATIVE(jobject, allocate, jboolean construct) {
    jclass c = J(FindClass, "Main$Sub");
    return construct ? J(NewObject, c, J(GetMethodID, c, "<init>", "()V")) : J(AllocObject, c);
}
NATIVE(jint, recurse, jint n) {
    return n ? J(CallStaticIntMethod, cls, J(GetStaticMethodID, cls, "back", "(I)I"), n) : 0;
}
NATIVE(void, raise, jstring message) {
    const char *m = J(GetStringUTFChars, message, NULL);
    J(ThrowNew, J(FindClass, "java/io/IOException"), m);
    J(ReleaseStringUTFChars, message, m);
}
NATIVE(jobject, swallow, jint which) {
    if (which == 0) J(CallStaticVoidMethod, cls, J(GetStaticMethodID, cls, "fail", "()V"));
    if (which == 1) J(FindClass, "no/Such");
    if (which == 2) J(GetMethodID, cls, "none", "()V");
    if (which == 3) J(GetFieldID, cls, "none", "I");
    jthrowable t = J(ExceptionOccurred);
    J(ExceptionClear);
    return t;
}
NATIVE(void, keep, jobject s, jobject w) {
    strong = J(NewGlobalRef, s);
    weak = J(NewWeakGlobalRef, w);
}
NATIVE(jobject, kept, jboolean w) { return J(NewLocalRef, w ? weak : strong); }
NATIVE(void, release) {
    J(DeleteGlobalRef, strong);
    J(DeleteWeakGlobalRef, weak);
}
NATIVE(jboolean, survives, jobject o) {
    jobject global = J(NewGlobalRef, o);
    J(PushLocalFrame, 8);
    jobject text = J(NewStringUTF, "only a local");
    collect(env);
    text = J(PopLocalFrame, text);
    jboolean ok = J(IsSameObject, o, global) && J(GetStringLength, text) == 12 &&
                  J(GetObjectRefType, global) == JNIGlobalRefType && J(GetObjectRefType, text) == JNILocalRefType;
    J(DeleteGlobalRef, global);
    return ok;
}
static void *visitor(void *out) {
    JNIEnv *env;
    JavaVMAttachArgs args = {JNI_VERSION_1_8, "visitor", NULL};
    int before = (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8),
        attached = (*vm)->AttachCurrentThread(vm, (void **)&env, &args);
    jstring s =
        J(CallStaticObjectMethod, main_class, J(GetStaticMethodID, main_class, "greet", "()Ljava/lang/String;"));
    if (!J(ExceptionCheck)) {
        collect(env);
        const char *utf = J(GetStringUTFChars, s, NULL);
        snprintf(out, 100, "env %d attach %d %s", before, attached, utf);
        J(ReleaseStringUTFChars, s, utf);
    }
    (*vm)->DetachCurrentThread(vm);
    return NULL;
}
NATIVE(jstring, attach) {
    char out[100] = "";
    pthread_t t;
    pthread_create(&t, NULL, visitor, out);
    pthread_join(t, NULL);
    return J(NewStringUTF, out);
}
NATIVE(jobject, buffer, jobject in) {
    static char memory[9];
    memory[0] = (char)J(GetDirectBufferCapacity, in);
    memory[1] = ((char *)J(GetDirectBufferAddress, in))[5];
    return J(NewDirectByteBuffer, memory, sizeof memory);
}
NATIVE(jboolean, locked, jobject o) {
    J(MonitorEnter, o);
    jboolean held = holds(env, o);
    J(MonitorExit, o);
    return held;
}
NATIVE(jboolean, lockedByModifier) { return holds(env, cls); }
