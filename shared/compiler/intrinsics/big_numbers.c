// BigInteger's products, by GMP. The JDK has its 32-bit digits highest first, and GMP its 64-bit limbs lowest first.
#include "compiler/intrinsics/helper_library.h"
#include "compiler/intrinsics/kernels.h"
#include "compiler/intrinsics/spans.h"

// In digits. Fewer are not worth converting, and the JDK splits numbers that have more.
enum { FEWEST_DIGITS = 4, MOST_DIGITS = 512, MOST_LIMBS = MOST_DIGITS / 2 };

typedef uint64_t Limb;
typedef Limb Multiply(Limb *product, const Limb *longer, long longer_count, const Limb *shorter, long shorter_count);
typedef Limb AddMultiple(Limb *sum, const Limb *x, long count, Limb factor);
typedef Limb Combine(Limb *result, const Limb *x, const Limb *y, long count);

enum { MULTIPLY, ADD_MULTIPLE, ADD, SUBTRACT };
static HelperLibrary gmp = {.file = "libgmp.so.10",
                            .names = {"__gmpn_mul", "__gmpn_addmul_1", "__gmpn_add_n", "__gmpn_sub_n"}};

typedef struct Number {
    long count;
    Limb limbs[MOST_LIMBS];
} Number;

static bool is_suitable(Ref digits, int32_t length) {
    return length >= FEWEST_DIGITS && length <= MOST_DIGITS && has_span(digits, 0, length);
}

static void load(Number *number, Ref array, int32_t length) {
    const uint32_t *digits = ARRAY_DATA(uint32_t, array);
    Limb *limb = number->limbs;
    for (; length >= 2; length -= 2) *limb++ = (Limb)digits[length - 2] << 32 | digits[length - 1];
    if (length) *limb++ = digits[0];
    number->count = limb - number->limbs;
}

static void store(Ref array, int32_t length, const Limb *limb) {
    uint32_t *digits = ARRAY_DATA(uint32_t, array);
    for (; length >= 2; length -= 2, limb++) {
        digits[length - 1] = (uint32_t)*limb;
        digits[length - 2] = (uint32_t)(*limb >> 32);
    }
    if (length) digits[0] = (uint32_t)*limb;
}

// GMP squares, which is quicker, if it is given the same number twice.
static bool multiply(Limb *product, Ref x, int32_t x_length, Ref y, int32_t y_length) {
    if (!is_suitable(x, x_length) || !is_suitable(y, y_length) ||
        !helper_library_is_ready(&gmp, (uint64_t)x_length * (uint64_t)y_length))
        return false;
    Number first, second;
    const Number *a = &first, *b = x == y && x_length == y_length ? &first : &second;
    load(&first, x_length >= y_length ? x : y, MAX(x_length, y_length));
    if (b != a) load(&second, x_length >= y_length ? y : x, MIN(x_length, y_length));
    ((Multiply *)gmp.functions[MULTIPLY])(product, a->limbs, a->count, b->limbs, b->count);
    return true;
}

int32_t kernel_multiply(Ref x, int32_t x_length, Ref y, int32_t y_length, Ref z) {
    Limb product[2 * MOST_LIMBS];
    if (!has_span(z, 0, x_length + y_length) || !multiply(product, x, x_length, y, y_length)) return KERNEL_DECLINES;
    store(z, x_length + y_length, product);
    return 0;
}

int32_t kernel_square(Ref x, int32_t length, Ref z, int32_t z_length) {
    return z_length == 2 * length ? kernel_multiply(x, length, x, length, z) : KERNEL_DECLINES;
}

static bool is_below(const Limb *x, const Number *y) {
    long i = y->count - 1;
    while (i > 0 && x[i] == y->limbs[i]) i--;
    return x[i] < y->limbs[i];
}

// Adds the multiple of `n` that clears the low half of `product`. The high half is then the result.
static const Limb *reduce(Limb *product, const Number *n, Limb inverse) {
    // Each cleared limb keeps the carry that belongs `count` places above it.
    for (long i = 0; i < n->count; i++)
        product[i] =
            ((AddMultiple *)gmp.functions[ADD_MULTIPLE])(product + i, n->limbs, n->count, product[i] * inverse);
    Limb *high = product + n->count;
    Limb carry = ((Combine *)gmp.functions[ADD])(high, high, product, n->count);
    while (carry || !is_below(high, n)) carry -= ((Combine *)gmp.functions[SUBTRACT])(high, high, n->limbs, n->count);
    return high;
}

int32_t kernel_montgomery_multiply(Ref x, Ref y, Ref modulus, int32_t length, int64_t inverse, Ref z) {
    Limb product[2 * MOST_LIMBS];
    if (length % 2 || !has_span(modulus, 0, length) || !has_span(z, 0, length) ||
        !multiply(product, x, length, y, length))
        return KERNEL_DECLINES;
    Number n;
    load(&n, modulus, length);
    store(z, length, reduce(product, &n, (Limb)inverse));
    return 0;
}

int32_t kernel_montgomery_square(Ref x, Ref modulus, int32_t length, int64_t inverse, Ref z) {
    return kernel_montgomery_multiply(x, x, modulus, length, inverse, z);
}
