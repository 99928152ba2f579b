// The uniform source: Vigna's MWC128X/32, a lag-3 multiply-with-carry generator whose output is
// the newest digit xor the carry. Its period is A * 2^95 - 1, about 2^127.
#ifndef TG_MWC_H
#define TG_MWC_H

#include "tg_platform.h"
#include "tinygauss.h"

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

// All zeros is a fixed point of the generator.
TG_INLINE void tg_ensure_seeded(tg_rng *rng) {
    if (TG_RARELY(!rng->seeded)) {
        tg_seed(rng, 0, 0);
    }
}

// Starts a call that draws from a local copy of the uniform generator.
TG_INLINE void tg_borrow_uniform(tg_mwc *mwc, tg_rng *rng) {
    tg_ensure_seeded(rng);
    tg_mwc_copy(mwc, &rng->uniform);
}

#endif
