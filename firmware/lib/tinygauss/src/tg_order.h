// Comparisons of floats by their bits, which -ffast-math cannot rewrite.
#ifndef TG_ORDER_H
#define TG_ORDER_H

#include "tg_float.h"

// The rank of a float is an integer that grows by 1 from each float to the next. -0 comes just
// before +0. NaNs lie beyond the infinities.
TG_INLINE int32_t tg_rank_of_bits(uint32_t bits) {
    return (int32_t)(bits ^ ((uint32_t)((int32_t)bits >> 31) >> 1));
}

TG_INLINE int32_t tg_rank(float value) {
    return tg_rank_of_bits(tg_float_bits(value));
}

// The number of float steps from `low` up to `high`.
TG_INLINE uint32_t tg_floats_between(float low, float high) {
    return (uint32_t)tg_rank(high) - (uint32_t)tg_rank(low);
}

TG_INLINE float tg_negate(float value) {
    return tg_bits_float(tg_float_bits(value) ^ TG_FLOAT_SIGN);
}

TG_INLINE bool tg_is_nan(float value) {
    return tg_magnitude_bits(value) > TG_FLOAT_INFINITY;
}

TG_INLINE bool tg_is_negative(float value) {
    return tg_float_bits(value) > TG_FLOAT_SIGN;
}

// a < b, where neither is NaN.
TG_INLINE bool tg_less(float a, float b) {
    return tg_rank(a) < tg_rank(b) && (tg_magnitude_bits(a) | tg_magnitude_bits(b)) != 0;
}

// |value| <= limit; false for NaN.
TG_INLINE bool tg_is_within(float value, float limit) {
    return tg_magnitude_bits(value) <= ((tg_float_word){limit}).bits;
}

TG_INLINE float tg_min(float a, float b) {
    return tg_rank(a) < tg_rank(b) ? a : b;
}

TG_INLINE float tg_max(float a, float b) {
    return tg_rank(a) < tg_rank(b) ? b : a;
}

TG_INLINE bool tg_is_interval(float low, float high) {
    return !tg_is_nan(low) && !tg_is_nan(high) && tg_less(low, high);
}

#endif
