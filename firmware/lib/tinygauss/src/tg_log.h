// The logarithm of a uniform number, in integers. Absolute error below 2e-8, plus 5e-10 an octave.
#ifndef TG_LOG_H
#define TG_LOG_H

#include "tg_data.h"
#include "tg_mwc.h"

#define TG_LOG_BITS 26u
#define TG_LN2_Q26 UINT32_C(46516320)

// -ln u in Q26, for u = 2^-octave (1 - fraction / 2^33) and octave < 92.
TG_INLINE uint32_t tg_minus_log(uint32_t octave, uint32_t fraction) {
    const int32_t offset = (int32_t)(fraction & UINT32_C(0x07ffffff));
    const int32_t within = tg_cubic_at(&tg_log_segments[fraction >> 27], offset);
    return octave * TG_LN2_Q26 + ((uint32_t)within >> 5);
}

// The octave of a uniform number: k with probability 2^-(k+1), up to 63.
TG_INLINE uint32_t tg_draw_octave(tg_mwc *mwc) {
    const uint32_t word = tg_mwc_next(mwc);
    if (TG_RARELY(word == 0)) {
        return 32 + tg_leading_zeros(tg_mwc_next(mwc) | 1);
    }
    return tg_leading_zeros(word);
}

// An Exp(1) sample in Q26, below 44.4. Octave and fraction come from separate words, so the far
// tail is as finely drawn as the middle, and u = 0 cannot occur.
TG_INLINE uint32_t tg_draw_exponential(tg_mwc *mwc) {
    const uint32_t octave = tg_draw_octave(mwc);
    return tg_minus_log(octave, tg_mwc_next(mwc));
}

#endif
