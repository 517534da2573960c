// The native half of Natives.java.
#include <jni.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define JNI(function, ...) (*env)->function(env __VA_OPT__(, ) __VA_ARGS__)
#define NATIVE(Type, name, ...) JNIEXPORT Type Java_Natives_##name(JNIEnv *env, jclass self, ##__VA_ARGS__)

static JavaVM *vm;

static jint registered(JNIEnv *env, jclass self) { return JNI(GetVersion); }

static void say_goodbye(void) { puts("atexit"); }

JNIEXPORT jint JNI_OnLoad(JavaVM *loading, void *reserved) {
    JNIEnv *env;
    atexit(say_goodbye);
    vm = loading;
    (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_10);
    JNI(RegisterNatives, JNI(FindClass, "Natives"), &(JNINativeMethod){"registered", "()I", registered}, 1);
    return JNI_VERSION_10;
}

static void collect(JNIEnv *env) {
    jclass system = JNI(FindClass, "java/lang/System");
    JNI(CallStaticVoidMethod, system, JNI(GetStaticMethodID, system, "gc", "()V"));
}

NATIVE(jdouble, spill, jint a, jfloat b, jlong c, jdouble d, jbyte e, jfloat f, jshort g, jdouble h, jchar i, jfloat j,
       jboolean k, jdouble l, jobject m, jfloat n, jdouble o, jfloat p, jint q) {
    double values[] = {a, b, (double)c, d, e, f, g, h, i, j, k, l, m != NULL, n, o, p, q}, sum = 0;
    for (size_t place = 0; place < sizeof values / sizeof *values; place++) sum = 2 * sum + values[place];
    return sum;
}

// These return more bits than their Java types hold.
NATIVE(jint, over_1loaded__I, jint value) { return value; }
NATIVE(jlong, over_1loaded___3Ljava_lang_String_2J, jobjectArray value, jlong bits) { return bits; }

NATIVE(jint, gr_000f6_000dfe) { return 7; }
NATIVE(void, unregister) { JNI(UnregisterNatives, self); }

static jobject call_with_list(JNIEnv *env, jclass klass, jmethodID method, ...) {
    va_list arguments;
    va_start(arguments, method);
    jobject result = JNI(CallStaticObjectMethodV, klass, method, arguments);
    va_end(arguments);
    return result;
}

NATIVE(jstring, callBack, jint form) {
    jmethodID take = JNI(GetStaticMethodID, self, "take", "(BFJZDCLjava/lang/Object;)Ljava/lang/String;");
    if (form == 0) return JNI(CallStaticObjectMethod, self, take, -1, 2.5, 1L << 40, 1, -0.0, 'c', self);
    if (form == 1) return call_with_list(env, self, take, -2, 3.5, -1L, 0, 1e300, 'd', NULL);
    jvalue values[] = {{.b = -3}, {.f = 4.5F}, {.j = 5}, {.z = 1}, {.d = 6.5}, {.c = 'e'}, {.l = JNI(GetModule, self)}};
    values[6].l = JNI(GetObjectClass, values[6].l);
    return JNI(CallStaticObjectMethodA, self, take, values);
}

NATIVE(jstring, members, jobject object) {
    jclass child = JNI(GetObjectClass, object), parent = JNI(GetSuperclass, child);
    jfieldID letter = JNI(GetFieldID, child, "letter", "C"), ratio = JNI(GetFieldID, child, "ratio", "F");
    jfieldID counter = JNI(GetStaticFieldID, child, "counter", "J");
    JNI(SetBooleanField, object, JNI(GetFieldID, child, "flag", "Z"), JNI(IsAssignableFrom, child, parent));
    JNI(SetCharField, object, letter, JNI(GetCharField, object, letter) + 1);
    JNI(SetFloatField, object, ratio, JNI(GetFloatField, object, ratio) / 2);
    JNI(SetStaticLongField, child, counter, JNI(GetStaticLongField, child, counter) << 40);
    JNI(SetObjectField, object, JNI(GetFieldID, child, "next", "LNatives$Parent;"), object);
    jmethodID who = JNI(GetMethodID, parent, "who", "()Ljava/lang/String;");
    jstring virtual = JNI(CallObjectMethod, object, who), direct = JNI(CallNonvirtualObjectMethod, object, parent, who);
    jmethodID concat =
        JNI(GetMethodID, JNI(GetObjectClass, direct), "concat", "(Ljava/lang/String;)Ljava/lang/String;");
    return JNI(CallObjectMethod, virtual, concat, direct);
}

NATIVE(jobject, construct, jclass type) {
    return JNI(AllocObject, type) ? JNI(NewObject, type, JNI(GetMethodID, type, "<init>", "(C)V"), 'n') : NULL;
}

NATIVE(jobject, reflect, jobject member) {
    if (JNI(IsInstanceOf, member, JNI(FindClass, "java/lang/reflect/Field")))
        return JNI(ToReflectedField, JNI(FindClass, "Natives$Parent"), JNI(FromReflectedField, member), JNI_TRUE);
    return JNI(ToReflectedMethod, self, JNI(FromReflectedMethod, member), JNI_FALSE);
}

NATIVE(jclass, define, jobject loader, jbyteArray array) {
    jbyte *bytes = JNI(GetByteArrayElements, array, NULL);
    jclass defined = JNI(DefineClass, "Natives$Defined", loader, bytes, JNI(GetArrayLength, array));
    JNI(ReleaseByteArrayElements, array, bytes, JNI_ABORT);
    return defined;
}

NATIVE(void, failWith, jint which) {
    jint ints[4];
    jchar units[4];
    jobjectArray strings = JNI(NewObjectArray, 1, JNI(FindClass, "[Ljava/lang/String;"), NULL);
    switch (which) {
    case 0: JNI(FindClass, "no/Such"); break;
    case 1: JNI(GetMethodID, self, "visited", "()V"); break;
    case 2: JNI(GetFieldID, self, "take", "I"); break;
    case 3: JNI(GetStaticFieldID, self, "absent", "I"); break;
    case 4: JNI(GetIntArrayRegion, JNI(NewIntArray, 2), 1, 2, ints); break;
    case 5: JNI(GetStringRegion, JNI(NewStringUTF, "ab"), 1, 2, units); break;
    case 6: JNI(GetObjectArrayElement, strings, -1); break;
    case 7: JNI(SetObjectArrayElement, strings, 0, self); break;
    case 8: JNI(RegisterNatives, self, &(JNINativeMethod){"visited", "()V", registered}, 1); break;
    case 9: JNI(MonitorExit, self); break;
    case 10: JNI(ThrowNew, JNI(FindClass, "java/io/IOException"), NULL); break;
    default: {
        JNI(ThrowNew, JNI(FindClass, "java/lang/Error"), "thrown again");
        jthrowable error = JNI(ExceptionOccurred);
        JNI(ExceptionClear);
        collect(env);
        if (!JNI(ExceptionCheck)) JNI(Throw, error);
    }
    }
}

NATIVE(jstring, strings, jstring text) {
    char region[16];
    JNI(GetStringUTFRegion, text, 1, 3, region);
    const jchar *units = JNI(GetStringCritical, text, NULL);
    jchar last = units[5];
    JNI(ReleaseStringCritical, text, units);
    const char *bytes = JNI(GetStringUTFChars, text, NULL);
    char result[64];
    snprintf(result, sizeof result, "%s%s%d%x", bytes, region, JNI(GetStringUTFLength, text), last);
    JNI(ReleaseStringUTFChars, text, bytes);
    return JNI(NewStringUTF, result);
}

NATIVE(void, arrays, jlongArray array, jshortArray critical, jobjectArray objects) {
    jlong *elements = JNI(GetLongArrayElements, array, NULL);
    collect(env);
    elements[0] = -1;
    JNI(ReleaseLongArrayElements, array, elements, JNI_COMMIT);
    elements[1] = -2;
    JNI(ReleaseLongArrayElements, array, elements, JNI_ABORT);
    JNI(SetLongArrayRegion, array, 2, 1, &(jlong){1L << 40});
    jshort *shorts = JNI(GetPrimitiveArrayCritical, critical, NULL);
    shorts[1] = (jshort)-shorts[0];
    JNI(ReleasePrimitiveArrayCritical, critical, shorts, 0);
    jobject first = JNI(GetObjectArrayElement, objects, 0);
    JNI(SetObjectArrayElement, objects, 1, JNI(NewObjectArray, 2, JNI(GetObjectClass, first), first));
}

// As in walking a list, the reference that is deleted is never the newest.
NATIVE(jint, churn, jint rounds) {
    jobject current = JNI(NewStringUTF, "kept");
    for (jint i = 0; i < rounds; i++) {
        jobject next = JNI(NewLocalRef, current);
        JNI(DeleteLocalRef, current);
        current = next;
    }
    JNI(PushLocalFrame, 4);  // Never popped.
    return JNI(GetStringLength, current);
}

NATIVE(jstring, references, jobject object) {
    JNI(PushLocalFrame, 4);
    jweak dying = JNI(NewWeakGlobalRef, JNI(NewStringUTF, "dying"));
    jobject global = JNI(NewGlobalRef, JNI(NewStringUTF, "global"));
    jobject local = JNI(PopLocalFrame, JNI(NewStringUTF, "local"));
    jweak living = JNI(NewWeakGlobalRef, object);
    collect(env);
    char result[64];
    snprintf(result, sizeof result, "%d %d %d %d types %d %d %d %d", JNI(IsSameObject, dying, NULL),
             JNI(IsSameObject, living, object), JNI(GetStringLength, global), JNI(GetStringLength, local),
             JNI(GetObjectRefType, object), JNI(GetObjectRefType, local), JNI(GetObjectRefType, global),
             JNI(GetObjectRefType, living));
    JNI(DeleteWeakGlobalRef, dying);
    JNI(DeleteWeakGlobalRef, living);
    JNI(DeleteGlobalRef, global);
    return JNI(NewStringUTF, result);
}

NATIVE(jobject, buffer, jobject given) {
    static jbyte memory[2];
    const jbyte *address = JNI(GetDirectBufferAddress, given);
    if (!address) return NULL;
    memory[0] = (jbyte)JNI(GetDirectBufferCapacity, given);
    memory[1] = address[1];
    return JNI(NewDirectByteBuffer, memory, sizeof memory);
}

static void *visit(void *unused) {
    JNIEnv *env;
    for (int daemon = 0; daemon <= 1 && (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_10) == JNI_EDETACHED; daemon++) {
        JavaVMAttachArgs how = {JNI_VERSION_10, "visitor", NULL};
        (daemon ? (*vm)->AttachCurrentThreadAsDaemon : (*vm)->AttachCurrentThread)(vm, (void **)&env,
                                                                                   daemon ? NULL : &how);
        jclass natives = JNI(FindClass, "Natives");
        collect(env);
        JNI(CallStaticVoidMethod, natives, JNI(GetStaticMethodID, natives, "visited", "()V"));
        (*vm)->DetachCurrentThread(vm);
    }
    return NULL;
}

NATIVE(void, visitFromNativeThread) {
    pthread_t thread;
    pthread_create(&thread, NULL, visit, NULL);
    pthread_join(thread, NULL);
}

NATIVE(jboolean, locks, jobject other) {
    jclass thread = JNI(FindClass, "java/lang/Thread");
    jmethodID holds = JNI(GetStaticMethodID, thread, "holdsLock", "(Ljava/lang/Object;)Z");
    JNI(MonitorEnter, other);
    collect(env);
    jboolean both =
        JNI(CallStaticBooleanMethod, thread, holds, self) && JNI(CallStaticBooleanMethod, thread, holds, other);
    JNI(MonitorExit, other);
    return both;
}

// For Critical.java. An array that moved meanwhile would lose the sums.
JNIEXPORT void Java_Critical_addSlowly(JNIEnv *env, jclass self, jintArray from, jintArray to) {
    jsize length = JNI(GetArrayLength, from);
    jint *terms = JNI(GetPrimitiveArrayCritical, from, NULL), *sums = JNI(GetPrimitiveArrayCritical, to, NULL);
    usleep(50);
    for (jsize i = 0; i < length; i++) sums[i] += terms[i];
    JNI(ReleasePrimitiveArrayCritical, to, sums, 0);
    JNI(ReleasePrimitiveArrayCritical, from, terms, JNI_ABORT);
}
