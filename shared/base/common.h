// Attributes, small macros and the two ways to stop on a broken invariant.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MUST_CHECK __attribute__((warn_unused_result))
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
#define UNUSED __attribute__((unused))
#define COLD __attribute__((cold, noinline))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define GIB ((size_t)1 << 30)

#define LOAD_ACQUIRE(place) __atomic_load_n(place, __ATOMIC_ACQUIRE)
#define STORE_RELEASE(place, value) __atomic_store_n(place, value, __ATOMIC_RELEASE)

// A global of the VM whose value the builder saves in a layer and a job gets back before anything else runs.
// It may point into the sections of base/address_space.h and nowhere else: no function, string literal, malloc
// block or other global. Only for files under shared/, which a job and the builder link alike.
#define LAYERED __attribute__((section("carafe_layered")))

// `alignment` is a power of two.
static inline size_t align_up(size_t value, size_t alignment) { return (value + alignment - 1) & ~(alignment - 1); }

// A view of bytes that someone else owns.
typedef struct Bytes {
    const uint8_t *data;
    size_t length;
} Bytes;

// Prints "carafe: <message>" and aborts. For broken invariants and missing features, never for bad input.
_Noreturn void fatal(const char *format, ...) PRINTF_LIKE(1, 2);

// CHECK is on in every build; ASSERT only in those that define CARAFE_ASSERTS (tests, sanitizers).
#define CHECK(condition) (LIKELY(condition) ? (void)0 : fatal("%s:%d: failed: %s", __FILE__, __LINE__, #condition))
#ifdef CARAFE_ASSERTS
#define ASSERT(condition) CHECK(condition)
#else
#define ASSERT(condition) ((void)sizeof(!(condition)))
#endif
#define UNIMPLEMENTED(feature) fatal("not implemented: %s", feature)

// Returns `block`, the result of malloc or one of its kin, or stops the process if that is NULL.
void *checked_allocation(void *block) __attribute__((returns_nonnull));

// Frees a malloc block when the variable goes out of scope.
#define AUTO_FREE __attribute__((cleanup(free_pointee)))
void free_pointee(void *pointer_to_block);

bool text_starts_with(const char *text, const char *prefix);
bool text_ends_with(const char *text, const char *suffix);

// Returns a malloc block with the formatted text.
char *text_format(const char *format, ...) PRINTF_LIKE(1, 2) __attribute__((returns_nonnull));

// CLOCK_MONOTONIC, and CLOCK_REALTIME.
int64_t monotonic_nanos(void);
int64_t wall_clock_nanos(void);
int64_t process_cpu_nanos(void);
int64_t thread_cpu_nanos(void);

// Reads a number with an optional k, m, g or t. Returns false if it is malformed or too large.
MUST_CHECK bool size_parse(const char *text, size_t *size);

// Stores `value` at `place` if that still holds 0, and gives what it holds then: the value of whoever came first.
#define PUBLISH_ONCE(place, value)                                                                                     \
    __extension__({                                                                                                    \
        __typeof__(*(place)) earlier = 0, offered = (value);                                                           \
        __atomic_compare_exchange_n(place, &earlier, offered, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE) ? offered     \
                                                                                                         : earlier;    \
    })
