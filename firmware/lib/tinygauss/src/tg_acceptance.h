// What the rejection samplers make of a uniform word.
#ifndef TG_ACCEPTANCE_H
#define TG_ACCEPTANCE_H

#include "tg_float.h"
#include "tg_log.h"

// A uniform float from 0 to 1 - 2^-24. Times a rounded width, it stays within the true width.
TG_INLINE float tg_fraction(uint32_t word) {
    return TG_FROM_UNSIGNED(word - (word >> 24), 32);
}

// Whether -ln u >= deficit, for the uniform u = 1 - word / 2^32: true with probability e^-deficit.
// The deficit has up to 26 fraction bits. Two bounds spare most logarithms.
TG_INLINE bool tg_accepts(tg_mwc *mwc, uint32_t word, uint32_t deficit, uint32_t fraction_bits) {
    const uint32_t one_minus_u = word >> (32 - fraction_bits);
    if (!TG_RARELY(one_minus_u < deficit)) {
        return true; // -ln u >= 1 - u
    }
    const uint32_t u = ~word;
    if (one_minus_u < tg_umul_high(deficit, u)) {
        return false; // -ln u <= (1 - u) / u
    }
    uint32_t octave = 16, fraction;
    if (TG_RARELY(u >> 16 == 0)) {
        // Too few bits are left. Below 2^-16, u is uniform again, so it is drawn afresh.
        octave += tg_leading_zeros(tg_mwc_next(mwc) | 1);
        fraction = tg_mwc_next(mwc);
    } else {
        octave = tg_leading_zeros(u);
        fraction = ~((u << octave) << 1);
    }
    return tg_times_ln2(tg_minus_log2(octave, fraction)) >> (TG_LOG_BITS - fraction_bits) >=
           deficit;
}

// The same with a new word, for a deficit in Q26.
TG_INLINE bool tg_draw_and_accept(tg_mwc *mwc, uint32_t deficit) {
    return tg_accepts(mwc, tg_mwc_next(mwc), deficit, TG_LOG_BITS);
}

#endif
