// The logarithm of a uniform number, in integers. Absolute error below 3e-8.
#ifndef TG_LOG_H
#define TG_LOG_H

#include "tg_data.h"
#include "tg_mwc.h"

#define TG_LOG_BITS 26

// -log2 u in Q26, for u = 2^-octave (1 - fraction / 2^33) and octave < 63.
TG_INLINE uint32_t tg_minus_log2(uint32_t octave, uint32_t fraction) {
    const tg_cubic *segment = &tg_log_segments[fraction >> 27];
    const int32_t within = tg_cubic_at(segment, fraction, UINT32_C(0xf8000000));
    return (uint32_t)within + (octave << TG_LOG_BITS);
}

// -log2 of a uniform number, in Q26, up to 63. Octave and fraction come from separate words, so the
// far tail is as finely drawn as the middle, and u = 0 cannot occur.
TG_INLINE uint32_t tg_draw_minus_log2(tg_mwc *mwc) {
    const uint32_t word = tg_mwc_next(mwc);
    const uint32_t octave =
        TG_RARELY(word == 0) ? 32 + tg_leading_zeros(tg_mwc_next(mwc) | 2) : tg_leading_zeros(word);
    return tg_minus_log2(octave, tg_mwc_next(mwc));
}

TG_INLINE uint32_t tg_times_ln2(uint32_t value) {
    return tg_umul_high(value, UINT32_C(0xb17217f8));
}

#endif
