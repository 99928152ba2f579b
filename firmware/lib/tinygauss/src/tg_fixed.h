// Fixed-point arithmetic. Qn is an integer that counts units of 2^-n.
#ifndef TG_FIXED_H
#define TG_FIXED_H

#include "tg_platform.h"

#include <stdint.h>

// The high word of a * b, rounded to nearest.
TG_INLINE int32_t tg_mul_high(int32_t a, int32_t b) {
#ifdef TG_ARM_DSP
    int32_t product;
    __asm__("smmulr %0, %1, %2" : "=r"(product) : "r"(a), "r"(b));
    return product;
#else
    return (int32_t)(((int64_t)a * b + INT64_C(0x80000000)) >> 32);
#endif
}

// addend + tg_mul_high(a, b)
TG_INLINE int32_t tg_mul_high_add(int32_t a, int32_t b, int32_t addend) {
#ifdef TG_ARM_DSP
    int32_t sum;
    __asm__("smmlar %0, %1, %2, %3" : "=r"(sum) : "r"(a), "r"(b), "r"(addend));
    return sum;
#else
    return addend + tg_mul_high(a, b);
#endif
}

// The high word of a * b, rounded down.
TG_INLINE uint32_t tg_umul_high(uint32_t a, uint32_t b) {
    return (uint32_t)(((uint64_t)a * b) >> 32);
}

// For a word that is not zero.
TG_INLINE uint32_t tg_leading_zeros(uint32_t word) {
#if defined(__GNUC__) && __SIZEOF_INT__ == 4
    return (uint32_t)__builtin_clz(word);
#else
    uint32_t count = 0;
    for (; word < UINT32_C(0x80000000); word <<= 1) {
        count++;
    }
    return count;
#endif
}

// `magnitude` with the sign of `word`.
TG_INLINE int32_t tg_with_sign(int32_t magnitude, uint32_t word) {
    const int32_t mask = (int32_t)word >> 31;
    return (magnitude ^ mask) - mask;
}

// One segment of a piecewise polynomial.
typedef struct {
    int32_t c0, c1, c2, c3;
} tg_cubic;

// c0 + c1 t + c2 t^2 + c3 t^3, for t in Q32.
TG_INLINE int32_t tg_cubic_at(const tg_cubic *cubic, int32_t t) {
#ifdef TG_ARM_DSP
    // Loads issue back to back in one cycle each; compilers would spread them out.
    int32_t c0, c1, c2, c3;
    __asm__("ldr %3, [%4, #12]\n ldr %2, [%4, #8]\n ldr %1, [%4, #4]\n ldr %0, [%4]"
            : "=r"(c0), "=&r"(c1), "=&r"(c2), "=&r"(c3)
            : "r"(cubic));
#else
    const int32_t c0 = cubic->c0, c1 = cubic->c1, c2 = cubic->c2, c3 = cubic->c3;
#endif
    return tg_mul_high_add(t, tg_mul_high_add(t, tg_mul_high_add(t, c3, c2), c1), c0);
}

#endif
