// What a job's code takes for granted, and checks. A wrong guess drops the code.
#pragma once

#include "method_area/class.h"

typedef enum Guess {
    GUESS_NONE,
    GUESS_PROFILE,    // What has not happened will not. The interpreter corrects the profile.
    GUESS_INVARIANT,  // A check that is the same in each round of a loop holds before the loop.
    GUESS_RANGE,      // A loop's counter does not overflow, and passes a bounds check with all its values.
} Guess;

// Wrong guesses about the profile are counted in Method.deopt_count. The others teach the next compilation nothing, so
// the first of each kind is the method's last: it sets that bit of Method.compile_state.
enum { MAX_WRONG_GUESSES = 6 };

static inline bool method_may_guess(const Method *method, Guess guess) {
    return method->deopt_count < MAX_WRONG_GUESSES && (guess <= GUESS_PROFILE || !(method->compile_state & 1 << guess));
}

static inline void method_guessed_wrong(Method *method, Guess guess) {
    if (guess > GUESS_PROFILE) {
        __atomic_fetch_or(&method->compile_state, 1 << guess, __ATOMIC_RELAXED);
    } else if (method->deopt_count < UINT8_MAX) {
        method->deopt_count++;
    }
}
