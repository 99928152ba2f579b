// Float arithmetic that rounds after every operation, so that no fused multiply-add, wider
// register or -ffast-math rewrite can change a bit.
#ifndef TG_FLOAT_H
#define TG_FLOAT_H

#include "tg_platform.h"
#include "tinygauss.h"

#include <stdbool.h>

#define TG_FLOAT_SIGN UINT32_C(0x80000000)
#define TG_FLOAT_INFINITY UINT32_C(0x7f800000)
#define TG_FLOAT_ONE UINT32_C(0x3f800000)

typedef union {
    float value;
    uint32_t bits;
} tg_float_word;

TG_INLINE uint32_t tg_float_bits(float value) {
    tg_float_word word;
    word.value = value;
    return word.bits;
}

TG_INLINE float tg_bits_float(uint32_t bits) {
    tg_float_word word;
    word.bits = bits;
    return word.value;
}

// Hides where a value came from.
TG_INLINE float tg_rounded(float value) {
#ifdef TG_FLOAT_REGISTER
    __asm__("" : "+" TG_FLOAT_REGISTER(value));
    return value;
#else
    volatile float stored = value;
    return stored;
#endif
}

TG_INLINE float tg_add(float a, float b) {
    return tg_rounded(a + b);
}

TG_INLINE float tg_mul(float a, float b) {
    return tg_rounded(a * b);
}

TG_INLINE float tg_div(float a, float b) {
    return tg_rounded(a / tg_rounded(b));
}

// Correctly rounded, for zero and positive normal numbers.
float tg_soft_sqrt(float value);

TG_INLINE float tg_sqrt(float value) {
#ifdef TG_SQRT_INSTRUCTION
    // Volatile keeps it ahead of the integer work that should overlap it.
    __asm__ volatile(TG_SQRT_INSTRUCTION : "+" TG_FLOAT_REGISTER(value));
    return value;
#else
    return tg_soft_sqrt(value);
#endif
}

// The float nearest to a fixed-point number with up to 31 fraction bits.
TG_INLINE float tg_from_fixed(int32_t fixed, uint32_t fraction_bits) {
#ifdef __SOFTFP__
    // Lowering the exponent spares a call to the multiplication routine.
    return fixed ? tg_bits_float(tg_float_bits((float)fixed) - (fraction_bits << 23)) : 0.0f;
#else
    return tg_mul((float)fixed, tg_bits_float(TG_FLOAT_ONE - (fraction_bits << 23)));
#endif
}

TG_INLINE float tg_from_unsigned(uint32_t fixed, uint32_t fraction_bits) {
    return tg_mul((float)fixed, tg_bits_float(TG_FLOAT_ONE - (fraction_bits << 23)));
}

TG_INLINE float tg_scale(float z, float mean, float sigma) {
    return tg_add(tg_mul(z, sigma), mean);
}

// tg_scale of three samples in turn, so that none waits for the FPU.
TG_INLINE void tg_store_three(float *out, float a, float b, float c, float mean, float sigma) {
    a = tg_mul(a, sigma);
    b = tg_mul(b, sigma);
    c = tg_mul(c, sigma);
    a = tg_add(a, mean);
    b = tg_add(b, mean);
    c = tg_add(c, mean);
    out[0] = a;
    out[1] = b;
    out[2] = c;
}

// Tests the bits, since -ffast-math drops a comparison with infinity or NaN.
TG_INLINE bool tg_is_finite(float value) {
    return (tg_float_bits(value) & ~TG_FLOAT_SIGN) < TG_FLOAT_INFINITY;
}

tg_status tg_check_extreme_scale(float mean, float sigma);

// The argument check of every float sampler.
TG_INLINE tg_status tg_check_f32(const tg_rng *rng, const float *out, float mean, float sigma) {
    const uint32_t two_to_the_121 = UINT32_C(0x7c000000);
    if (TG_RARELY(!rng || !out)) {
        return TG_ERROR_NULL;
    }
    if (TG_RARELY((tg_float_bits(mean) & ~TG_FLOAT_SIGN) >= two_to_the_121 ||
                  tg_float_bits(sigma) >= two_to_the_121)) {
        return tg_check_extreme_scale(mean, sigma);
    }
    return TG_OK;
}

#endif
