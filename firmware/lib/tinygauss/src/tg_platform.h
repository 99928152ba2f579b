// What the compiler and the core offer. Every choice here changes speed only, never the bits.
#ifndef TG_PLATFORM_H
#define TG_PLATFORM_H

#if defined(__GNUC__)
#define TG_INLINE static inline __attribute__((always_inline))
#define TG_NOINLINE __attribute__((noinline))
#define TG_RARELY(condition) __builtin_expect(!!(condition), 0)
#else
#define TG_INLINE static inline
#define TG_NOINLINE
#define TG_RARELY(condition) (condition)
#endif

#if defined(__GNUC__) && !defined(TG_PORTABLE)
// Cortex-M4, M7 and M33: one-cycle long multiplies.
#if defined(__thumb2__) && defined(__ARM_FEATURE_DSP)
#define TG_ARM_DSP
#endif
// Where floats live in registers: the constraint for one, and the square root instruction.
#if defined(__aarch64__)
#define TG_FLOAT_REGISTER "w"
#define TG_SQRT_INSTRUCTION "fsqrt %s0, %s0"
#elif defined(__arm__) && defined(__ARM_FP)
#define TG_ARM_FPU
#define TG_FLOAT_REGISTER "t"
#define TG_SQRT_INSTRUCTION "vsqrt.f32 %0, %0"
#elif defined(__SSE_MATH__)
#define TG_FLOAT_REGISTER "x"
#define TG_SQRT_INSTRUCTION "sqrtss %0, %0"
#endif
#endif

// Volatile holds these instructions in the order written, which keeps few values live and hides
// the FPU's latencies. A compiler's scheduler cannot see into them, and makes both worse.
#define TG_ASM __asm__ volatile

// A table read at random for every sample. Nothing writes to it: leaving out `const` is the one
// way to have every linker script place it in RAM, and `used` stops LTO from moving it back.
#if defined(__GNUC__) && defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M' &&               \
    !defined(TG_TABLES_IN_FLASH)
#define TG_HOT_TABLE
#define TG_KEEP_IN_PLACE __attribute__((used))
#else
#define TG_HOT_TABLE const
#define TG_KEEP_IN_PLACE
#endif

// A row of 16 bytes then takes one flash line.
#if defined(__GNUC__) && defined(__arm__)
#define TG_LINE_ALIGNED __attribute__((aligned(16)))
#else
#define TG_LINE_ALIGNED
#endif

#endif
