// Acceptance tests for the rejection samplers.
//
// A sampler accepts a try with probability e^-deficit. The deficit is how far the logarithm of the
// density lies below the logarithm of its envelope.
#ifndef TG_ACCEPTANCE_H
#define TG_ACCEPTANCE_H

#include "tg_float.h"
#include "tg_log.h"

// Turns a uniform word into a uniform float from 0 to 1 - 2^-24. It stays below 1 so that
// left + fraction * width cannot pass the end of an interval, even if the width was rounded up.
TG_INLINE float tg_fraction(uint32_t word) {
    return TG_FROM_UNSIGNED(word - (word >> 24), 32);
}

// Returns true with probability e^-deficit. It tests -ln u >= deficit, for the uniform number
// u = 1 - word / 2^32. The deficit is in fixed point, with up to 26 fraction bits. Two simple
// bounds on -ln u decide most cases without a logarithm.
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
        // Below 2^-16, u has too few significant bits. It is uniform in that range too, so it is
        // drawn again there at full precision.
        octave += tg_leading_zeros(tg_mwc_next(mwc) | 1);
        fraction = tg_mwc_next(mwc);
    } else {
        octave = tg_leading_zeros(u);
        fraction = ~((u << octave) << 1);
    }
    return tg_times_ln2(tg_minus_log2(octave, fraction)) >> (TG_LOG_BITS - fraction_bits) >=
           deficit;
}

// Draws a new word and applies tg_accepts, for a deficit in Q26.
TG_INLINE bool tg_draw_and_accept(tg_mwc *mwc, uint32_t deficit) {
    return tg_accepts(mwc, tg_mwc_next(mwc), deficit, TG_LOG_BITS);
}

#endif
