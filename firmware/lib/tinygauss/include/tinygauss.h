// tinygauss: Gaussian random numbers for microcontrollers.
//
// C99, with no heap, no libm and no mutable global state. A seed gives the same bits on every core
// and compiler, however the calls are cut. The output is predictable: never use it for keys,
// nonces, masking or privacy noise.
//
// Build options, both optional:
//   TG_TABLES_IN_FLASH  Keep every table in flash. By default, on a Cortex-M, the tables of the
//                       Ziggurat and of inversion lie in RAM, clear of flash wait states.
//   TG_PORTABLE         Use no inline assembly. The bits stay the same.
//
// SPDX-License-Identifier: MIT
#ifndef TINYGAUSS_H
#define TINYGAUSS_H

#include <stddef.h>
#include <stdint.h>

#define TG_VERSION "0.1.0"

#ifdef __cplusplus
extern "C" {
#endif

// A multiply-with-carry generator: three digits, oldest first, and the carry.
typedef struct {
    uint32_t x, y, z, carry;
} tg_mwc;

// The caller owns the state. It is plain data: a copy repeats the original's sequence. Its fields
// are private. Give each thread and each interrupt handler a state of its own.
typedef struct {
    tg_mwc layers;  // feeds the Ziggurat's fast path
    tg_mwc uniform; // feeds everything else
    float spare;    // the unused half of a Box-Muller or polar pair
    uint16_t has_spare;
    uint16_t seeded;
} tg_rng;

// A call that refuses its arguments leaves the buffer and the state untouched.
typedef enum {
    TG_OK = 0,
    TG_ERROR_NULL = 1,  // a pointer is null
    TG_ERROR_MEAN = 2,  // the mean is not finite
    TG_ERROR_SIGMA = 3, // sigma is negative or not finite, or |mean| + 16 sigma overflows a float
} tg_status;

// What went wrong, in a few words.
const char *tg_status_text(tg_status status);

// TG_VERSION, as the library was compiled.
const char *tg_version(void);

// Every seed is good. The 2^32 streams of a seed cannot overlap within 2^93 draws.
// A state that is all zeros acts as seed 0, stream 0.
void tg_seed(tg_rng *rng, uint64_t seed, uint32_t stream);

// 32 uniform bits. Like tg_normal, it has no way to report a null `rng`.
uint32_t tg_u32(tg_rng *rng);

// One N(0,1) sample: the next that tg_ziggurat_f32 would give.
float tg_normal(tg_rng *rng);

// Each fills out[0..n) with mean + sigma * z, for z from N(0,1). Sigma is the standard deviation,
// not the variance; sigma 0 gives the mean. No sample is infinite or NaN.

// The fastest, and the one to use unless you have a reason.
tg_status tg_ziggurat_f32(tg_rng *rng, float *out, size_t n, float mean, float sigma);

// The same sequence rounded to the nearest integer and saturated. Mean and sigma are in output
// units. These use no floating point. z has steps of 2^-28, which show once sigma passes 2^28.
tg_status tg_ziggurat_q15(tg_rng *rng, int16_t *out, size_t n, int16_t mean, int16_t sigma);
tg_status tg_ziggurat_q31(tg_rng *rng, int32_t *out, size_t n, int32_t mean, int32_t sigma);

// These two make pairs, and keep an odd one out in the state for the next call.
tg_status tg_box_muller_f32(tg_rng *rng, float *out, size_t n, float mean, float sigma);
tg_status tg_polar_f32(tg_rng *rng, float *out, size_t n, float mean, float sigma);

// tg_quantile of each tg_u32. It takes the same time whatever it draws, and ends at 6.34 sigma.
tg_status tg_inverse_f32(tg_rng *rng, float *out, size_t n, float mean, float sigma);

// Rejection under a Laplace envelope; 76% of tries are accepted.
tg_status tg_rejection_f32(tg_rng *rng, float *out, size_t n, float mean, float sigma);

// The N(0,1) quantile of (u + 1/2) / 2^32, within 1e-6 and never falling as u grows.
// For stratified and quasi-random inputs.
float tg_quantile(uint32_t u);

#ifdef __cplusplus
}
#endif

#endif
