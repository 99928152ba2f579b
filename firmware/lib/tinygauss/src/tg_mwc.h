// The uniform source: Vigna's MWC128X/32, a lag-3 multiply-with-carry generator whose output is
// the newest digit xor the carry. Its period is A * 2^95 - 1, about 2^127.
#ifndef TG_MWC_H
#define TG_MWC_H

#include "tg_platform.h"
#include "tinygauss.h"

#include <stdbool.h>

#define TG_MWC_MULTIPLIER UINT32_C(0xffcccc66)
// UMAAL gives carry:digit = digit * (A - 1) + digit + carry, a whole step, in one cycle.
#define TG_UMAAL_FACTOR (TG_MWC_MULTIPLIER - 1)

TG_INLINE uint32_t tg_mwc_output(const tg_mwc *mwc) {
    return mwc->z ^ mwc->carry;
}

// Three calls in a row bring the digits back to their registers, so loops draw in threes.
TG_INLINE uint32_t tg_mwc_next(tg_mwc *mwc) {
    uint32_t digit = mwc->x;
    uint32_t carry = mwc->carry;
#ifdef TG_ARM_DSP
    TG_ASM("umaal %0, %1, %0, %2" : "+r"(digit), "+r"(carry) : "r"(TG_UMAAL_FACTOR));
#else
    const uint64_t sum = (uint64_t)digit * TG_MWC_MULTIPLIER + carry;
    digit = (uint32_t)sum;
    carry = (uint32_t)(sum >> 32);
#endif
    mwc->x = mwc->y;
    mwc->y = mwc->z;
    mwc->z = digit;
    mwc->carry = carry;
    return tg_mwc_output(mwc);
}

// Field by field, so that compilers keep a local copy in registers and call no memcpy.
TG_INLINE void tg_mwc_copy(tg_mwc *to, const tg_mwc *from) {
    to->x = from->x;
    to->y = from->y;
    to->z = from->z;
    to->carry = from->carry;
}

// A step divides the state by 2^32 modulo the prime m = A 2^96 - 1. So the generator has two fixed
// points, 0 and m, which would hang a rejection loop. Every other state runs with the full period,
// even one whose carry is too large, and never reaches them. m has every digit bit set and the
// carry A - 1. A larger carry with those digits is erased flash, and counts as stuck too.
TG_INLINE bool tg_mwc_is_stuck(const tg_mwc *mwc) {
    return TG_RARELY((mwc->x | mwc->y | mwc->z | mwc->carry) == 0) ||
           (TG_RARELY((mwc->x & mwc->y & mwc->z) == UINT32_MAX) &&
            mwc->carry >= TG_MWC_MULTIPLIER - 1);
}

// A quicker test. It is true for every stuck state, and for one running state in 2^32.
TG_INLINE bool tg_mwc_may_be_stuck(const tg_mwc *mwc) {
    return TG_RARELY(mwc->x == mwc->y);
}

// Gives the state seed 0, stream 0, if either of its generators is stuck.
void tg_seed_if_stuck(tg_rng *rng);

// Starts a call that draws from rng->uniform only.
TG_INLINE void tg_ensure_uniform_runs(tg_rng *rng) {
    if (TG_RARELY(tg_mwc_may_be_stuck(&rng->uniform))) {
        tg_seed_if_stuck(rng);
    }
}

// Starts a call that draws from a local copy of the uniform generator. It does without the quicker
// test, whose rare false alarm would make the time depend on the state.
TG_INLINE void tg_borrow_uniform(tg_mwc *mwc, tg_rng *rng) {
    if (TG_RARELY(tg_mwc_is_stuck(&rng->uniform))) {
        tg_seed_if_stuck(rng);
    }
    tg_mwc_copy(mwc, &rng->uniform);
}

#endif
