// The one list of intrinsics: the methods of the JDK whose calls are translated without their bytecode or native code.
// tests/java/Intrinsics.java and Kernels.java compare each with the method that it stands in for.
#include "compiler/intrinsics/expanders.h"

#include "method_area/loader.h"
#include <string.h>

typedef struct Intrinsic {
    const char *name;
    const char *descriptor;  // Or its start: "" takes every method of that name.
    Expander *expand;
    int variant;
} Intrinsic;

#define OBJECT_AND_OFFSET "(Ljava/lang/Object;J"

// clang-format off
static const Intrinsic object_rows[] = {
    {"getClass", "", expand_get_class, 0},
    {"hashCode", "", expand_identity_hash, 0},
    {"clone",    "", expand_clone, 0},
    {0},
};

static const Intrinsic class_rows[] = {
    {"isInstance",       "", expand_is_instance, 0},
    {"isAssignableFrom", "", expand_is_assignable_from, 0},
    {"isArray",          "", expand_is_array, 0},
    {"isPrimitive",      "", expand_is_primitive, 0},
    {"isInterface",      "", expand_is_interface, 0},
    {"getSuperclass",    "", expand_get_superclass, 0},
    {"getModifiers",     "", expand_get_modifiers, 0},
    {0},
};

static const Intrinsic system_rows[] = {
    {"arraycopy",        "", expand_kernel, RUNTIME_ARRAY_COPY},
    {"identityHashCode", "", expand_identity_hash, 0},
    {0},
};

static const Intrinsic thread_rows[] = {{"currentThread", "", expand_current_thread, 0}, {0}};
static const Intrinsic reflection_rows[] = {{"getCallerClass", "()", expand_caller_class, 0}, {0}};
static const Intrinsic array_rows[] = {{"newArray", "", expand_new_array, 0}, {"getLength", "", expand_get_length, 0}, {0}};
static const Intrinsic precondition_rows[] = {{"checkIndex", "", expand_check_index, 0}, {0}};

static const Intrinsic reference_rows[] = {
    {"get",               "", expand_reference_get, 0},
    {"refersTo0",         "", expand_refers_to, 0},
    {"reachabilityFence", "", expand_keep_alive, 0},
    {0},
};

static const Intrinsic math_rows[] = {
    {"sqrt",         "",     expand_operation, IR_SQRT},
    {"multiplyHigh", "",     expand_operation, IR_MUL_HIGH},
    {"floor",        "",     expand_round, ROUND_DOWN},
    {"ceil",         "",     expand_round, ROUND_UP},
    {"rint",         "",     expand_round, ROUND_NEAREST_EVEN},
    {"fma",          "",     expand_multiply_add, 0},
    {"abs",          "",     expand_abs, 0},
    {"min",          "(II)", expand_extreme, COND_LE},
    {"max",          "(II)", expand_extreme, COND_GE},
    {0},
};

static const Intrinsic integer_rows[] = {
    {"bitCount",              "", expand_operation, IR_BIT_COUNT},
    {"numberOfLeadingZeros",  "", expand_operation, IR_LEADING_ZEROS},
    {"numberOfTrailingZeros", "", expand_operation, IR_TRAILING_ZEROS},
    {"reverseBytes",          "", expand_operation, IR_BYTE_SWAP},
    {"rotateLeft",            "", expand_rotate, 1},
    {"rotateRight",           "", expand_rotate, -1},
    {"valueOf",               "(I)", expand_value_of, 0},
    {"valueOf",               "(J)", expand_value_of, 0},
    {0},
};

static const Intrinsic float_rows[] = {
    {"floatToRawIntBits",   "", expand_operation, IR_BITCAST},
    {"intBitsToFloat",      "", expand_operation, IR_BITCAST},
    {"doubleToRawLongBits", "", expand_operation, IR_BITCAST},
    {"longBitsToDouble",    "", expand_operation, IR_BITCAST},
    {0},
};

static const Intrinsic latin1_rows[] = {
    {"equals",      "([B[B)",     expand_bytes_equal, RUNTIME_BYTES_EQUAL},
    {"compareTo",   "([B[B)",     expand_total_kernel, RUNTIME_LATIN1_COMPARE},
    {"hashCode",    "([B)",       expand_total_kernel, RUNTIME_LATIN1_HASH},
    {"indexOf",     "([BI[BII)",  expand_kernel, RUNTIME_LATIN1_FIND},
    {"indexOfChar", "([BIII)",    expand_kernel, RUNTIME_LATIN1_FIND_CHAR},
    {"inflate",     "([BI[CII)V", expand_kernel, RUNTIME_INFLATE},
    {"inflate",     "([BI[BII)V", expand_kernel, RUNTIME_INFLATE},
    {0},
};

static const Intrinsic utf16_rows[] = {
    {"getChar",  "([BI)",      expand_get_char, 0},
    {"putChar",  "([BII)",     expand_put_char, 0},
    {"indexOfChar",   "([BIII)",   expand_kernel, RUNTIME_UTF16_FIND_CHAR},
    {"indexOfLatin1", "([BI[BII)", expand_kernel, RUNTIME_UTF16_FIND_LATIN1},
    {"compress", "([CI[BII)I", expand_kernel, RUNTIME_COMPRESS},
    {"compress", "([BI[BII)I", expand_kernel, RUNTIME_COMPRESS},
    {0},
};

static const Intrinsic coding_rows[] = {
    {"hasNegatives",         "([BII)",    expand_kernel, RUNTIME_HAS_NEGATIVES},
    {"implEncodeAsciiArray", "([CI[BII)", expand_kernel, RUNTIME_ENCODE_ASCII},
    {0},
};

static const Intrinsic big_integer_rows[] = {
    {"implMultiplyToLen",      "([II[II[I)[I",   expand_product_kernel, RUNTIME_MULTIPLY},
    {"implSquareToLen",        "([II[II)[I",     expand_product_kernel, RUNTIME_SQUARE},
    {"implMontgomeryMultiply", "([I[I[IIJ[I)[I", expand_product_kernel, RUNTIME_MONTGOMERY_MULTIPLY},
    {"implMontgomerySquare",   "([I[IIJ[I)[I",   expand_product_kernel, RUNTIME_MONTGOMERY_SQUARE},
    {0},
};

static const Intrinsic aes_rows[] = {
    {"implEncryptBlock", "([BI[BI)V", expand_kernel, RUNTIME_AES_ENCRYPT},
    {"implDecryptBlock", "([BI[BI)V", expand_kernel, RUNTIME_AES_DECRYPT},
    {0},
};

static const Intrinsic chaining_rows[] = {
    {"implEncrypt", "([BII[BI)I", expand_kernel, RUNTIME_AES_CHAIN},
    {"implDecrypt", "([BII[BI)I", expand_kernel, RUNTIME_AES_UNCHAIN},
    {0},
};

static const Intrinsic base64_rows[] = {
    {"encodeBlock", "([BII[BIZ)V",  expand_kernel_without_receiver, RUNTIME_BASE64_ENCODE},
    {"decodeBlock", "([BII[BIZZ)I", expand_kernel_without_receiver, RUNTIME_BASE64_DECODE},
    {0},
};

static const Intrinsic arrays_rows[] = {{"fill", "", expand_fill, 0}, {0}};

// The rows of a class that has one kernel.
#define KERNEL(name, descriptor, call) (const Intrinsic[]){{name, descriptor, expand_kernel, RUNTIME_##call}, {0}}

#define ACCESSES(Type) \
    {"get" #Type,             OBJECT_AND_OFFSET, expand_unsafe_get, ORDER_PLAIN}, \
    {"put" #Type,             OBJECT_AND_OFFSET, expand_unsafe_put, ORDER_PLAIN}, \
    {"get" #Type "Volatile",  OBJECT_AND_OFFSET, expand_unsafe_get, ORDER_VOLATILE}, \
    {"put" #Type "Volatile",  OBJECT_AND_OFFSET, expand_unsafe_put, ORDER_VOLATILE}, \
    {"put" #Type "Release",   OBJECT_AND_OFFSET, expand_unsafe_put, ORDER_RELEASE}, \
    {"put" #Type "Opaque",    OBJECT_AND_OFFSET, expand_unsafe_put, ORDER_RELEASE}
#define UNALIGNED(Type, letter) \
    {"get" #Type "Unaligned", OBJECT_AND_OFFSET ")",        expand_unsafe_get, ORDER_PLAIN}, \
    {"put" #Type "Unaligned", OBJECT_AND_OFFSET letter ")", expand_unsafe_put, ORDER_PLAIN}
#define ATOMICS(Type) \
    {"compareAndSet" #Type,      OBJECT_AND_OFFSET, expand_unsafe_atomic, IR_COMPARE_EXCHANGE}, \
    {"compareAndExchange" #Type, OBJECT_AND_OFFSET, expand_unsafe_atomic, IR_COMPARE_EXCHANGE}, \
    {"getAndSet" #Type,          OBJECT_AND_OFFSET, expand_unsafe_atomic, IR_EXCHANGE}

static const Intrinsic unsafe_rows[] = {
    ACCESSES(Reference), ACCESSES(Int), ACCESSES(Long), ACCESSES(Byte), ACCESSES(Short), ACCESSES(Char),
    ACCESSES(Boolean), ACCESSES(Float), ACCESSES(Double),
    UNALIGNED(Short, "S"), UNALIGNED(Char, "C"), UNALIGNED(Int, "I"), UNALIGNED(Long, "J"),
    ATOMICS(Reference), ATOMICS(Int), ATOMICS(Long),
    {"getAndAddInt",     OBJECT_AND_OFFSET, expand_unsafe_atomic, IR_FETCH_ADD},
    {"getAndAddLong",    OBJECT_AND_OFFSET, expand_unsafe_atomic, IR_FETCH_ADD},
    {"loadFence",        "", expand_fence, FENCE_ACQUIRE},
    {"storeFence",       "", expand_fence, FENCE_RELEASE},
    {"fullFence",        "", expand_fence, FENCE_FULL},
    {"copyMemory0",      "", expand_copy_memory, 0},
    {"allocateInstance", "", expand_allocate_instance, 0},
    {0},
};

static const struct {
    const char *name;
    const Intrinsic *rows;
} classes[] = {
    {"java/lang/Object", object_rows},
    {"java/lang/Class", class_rows},
    {"java/lang/System", system_rows},
    {"java/lang/Thread", thread_rows},
    {"java/lang/Math", math_rows},
    {"java/lang/StrictMath", math_rows},
    {"java/lang/Integer", integer_rows},
    {"java/lang/Long", integer_rows},
    {"java/lang/Float", float_rows},
    {"java/lang/Double", float_rows},
    {"java/lang/StringLatin1", latin1_rows},
    {"java/lang/StringUTF16", utf16_rows},
    {"java/lang/StringCoding", coding_rows},
    {"java/lang/ref/Reference", reference_rows},
    {"java/lang/ref/PhantomReference", reference_rows},
    {"java/lang/reflect/Array", array_rows},
    {"jdk/internal/misc/Unsafe", unsafe_rows},
    {"jdk/internal/reflect/Reflection", reflection_rows},
    {"jdk/internal/util/Preconditions", precondition_rows},
    {"jdk/internal/util/ArraysSupport", KERNEL("vectorizedMismatch", OBJECT_AND_OFFSET, MISMATCH)},
    {"java/math/BigInteger", big_integer_rows},
    {"java/util/Arrays", arrays_rows},
    {"java/util/Base64$Encoder", base64_rows},
    {"java/util/Base64$Decoder", base64_rows},
    {"java/util/zip/Adler32", KERNEL("updateBytes", "(I[BII)I", ADLER32)},
    {"java/util/zip/CRC32", KERNEL("updateBytes0", "(I[BII)I", CRC32)},
    {"java/util/zip/CRC32C", KERNEL("updateBytes", "(I[BII)I", CRC32C)},
    {"sun/security/provider/MD5", KERNEL("implCompress0", "([BI)V", MD5)},
    {"sun/security/provider/SHA", KERNEL("implCompress0", "([BI)V", SHA1)},
    {"sun/security/provider/SHA2", KERNEL("implCompress0", "([BI)V", SHA256)},
    {"sun/security/provider/SHA5", KERNEL("implCompress0", "([BI)V", SHA512)},
    {"com/sun/crypto/provider/AESCrypt", aes_rows},
    {"com/sun/crypto/provider/CipherBlockChaining", chaining_rows},
    {"com/sun/crypto/provider/CounterMode", KERNEL("implCrypt", "([BII[BI)I", AES_COUNTER)},
    {"com/sun/crypto/provider/GHASH", KERNEL("processBlocks", "([BII[J[J)V", GHASH)},
};
// clang-format on

static const Intrinsic *find_row(const Intrinsic *row, const Method *method) {
    for (; row->name; row++) {
        if (strcmp(row->name, method->name->text) == 0 &&
            strncmp(row->descriptor, method->descriptor->text, strlen(row->descriptor)) == 0)
            return row;
    }
    return NULL;
}

static const Intrinsic *find_intrinsic(const Method *method) {
    static const Intrinsic elementary = {.expand = expand_elementary};
    if (method->elementary) return &elementary;
    if (method->holder->loader->kind != LOADER_BOOT) return NULL;
    // Every intrinsic is marked, native or static, which spares most calls the search.
    if (!(method->access & (ACC_NATIVE | ACC_STATIC)) && !(method->info->hints & HINT_INTRINSIC_CANDIDATE)) return NULL;
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        if (strcmp(classes[i].name, method->holder->name->text) == 0) return find_row(classes[i].rows, method);
    }
    return NULL;
}

bool method_is_intrinsic(const Method *method) { return find_intrinsic(method) != NULL; }

bool expand_intrinsic(Translator *tr, Call *call, Method *method) {
    const Intrinsic *intrinsic = find_intrinsic(method);
    return intrinsic && intrinsic->expand(tr, call, method, intrinsic->variant);
}
