// What the rejection samplers make of a uniform word.
#ifndef TG_CHANCE_H
#define TG_CHANCE_H

#include "tg_float.h"
#include "tg_log.h"

// A uniform float from 0 to 1 - 2^-24. Times a rounded width, it stays within the true width.
TG_INLINE float tg_fraction(uint32_t word) {
    return TG_FROM_UNSIGNED(word - (word >> 24), 32);
}

// True with probability e^-deficit, for a deficit in Q26: whether -ln u >= deficit, where
// u = 1 - word / 2^32. Two bounds spare most logarithms.
TG_INLINE bool tg_survives(uint32_t word, uint32_t deficit) {
    if (!TG_RARELY(word >> 6 < deficit)) {
        return true; // -ln u >= 1 - u
    }
    const uint32_t u = ~word | 1;
    if (word >> 6 < tg_umul_high(deficit, u)) {
        return false; // -ln u <= (1 - u) / u
    }
    const uint32_t octave = tg_leading_zeros(u);
    return tg_times_ln2(tg_minus_log2(octave, ~((u << octave) << 1))) >= deficit;
}

#endif
