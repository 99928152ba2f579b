// tinygauss: Gaussian random numbers for microcontrollers.
//
// C99, with no heap, no libm and no mutable global state. A seed gives the same bits on every core
// and compiler, however the calls are cut. The output is predictable: never use it for keys,
// nonces, masking or privacy noise.
//
// A buffer that a call writes to must not overlap the state or any other argument, except as that
// call says. Arguments that a call only reads may overlap each other.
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
//
// No content of the state can hang a call or give a sample that is not finite. A state that is all
// zeros, or all ones as in erased flash, acts as seed 0, stream 0. Other junk gives a sequence of
// its own, but only tg_seed makes sequences independent.
typedef struct {
    tg_mwc layers;  // feeds the Ziggurat's fast path
    tg_mwc uniform; // feeds everything else
    float spare;    // the unused half of a Box-Muller or polar pair
    uint16_t has_spare;
    uint16_t seeded; // 1 after tg_seed; it helps the host to recognise a stored state
} tg_rng;

// A call that refuses its arguments leaves the buffer and the state untouched.
typedef enum {
    TG_OK = 0,
    TG_ERROR_NULL = 1,   // a pointer is null
    TG_ERROR_MEAN = 2,   // the mean is not finite
    TG_ERROR_SIGMA = 3,  // sigma is negative or not finite, or |mean| + 16 sigma overflows a float
    TG_ERROR_TABLE = 4,  // the table is damaged or of an unknown format
    TG_ERROR_BOUNDS = 5, // the bounds are out of order or out of reach
    TG_ERROR_DIMENSION = 6,  // the dimension is 0 or too large
    TG_ERROR_COVARIANCE = 7, // the covariance is not symmetric positive semi-definite
    TG_ERROR_DENSITY = 8,    // the density has an impossible value or no finite area
    TG_ERROR_ENVELOPE = 9,   // the density rises above the envelope
    TG_ERROR_TRIES = 10,     // too many tries in a row were rejected
    TG_ERROR_CONCAVITY = 11, // the density is not log-concave
    TG_ERROR_START = 12,     // the start is not inside the density's support
    TG_ERROR_OVERLAP = 13,   // two arrays overlap in a way that the call does not allow
    TG_ERROR_HEIGHT = 14,    // floats are too coarse for the density's values; scale it
    TG_ERROR_WIDTH = 15,     // floats are too coarse where the density's peak lies; shift it
} tg_status;

// What went wrong, in a few words.
const char *tg_status_text(tg_status status);

// TG_VERSION, as the library was compiled.
const char *tg_version(void);

// Every seed is good. The 2^32 streams of a seed cannot overlap within 2^93 draws.
void tg_seed(tg_rng *rng, uint64_t seed, uint32_t stream);

// 32 uniform bits. Like tg_normal, it has no way to report a null `rng`.
uint32_t tg_u32(tg_rng *rng);

// One N(0,1) sample: the next that tg_ziggurat_f32 would give.
float tg_normal(tg_rng *rng);

// Each fills out[0..n) with mean + sigma * z, for z from N(0,1). Sigma is the standard deviation,
// not the variance; sigma 0 gives the mean. No sample is infinite or NaN.
// `out` is their only array, and what it held does not matter.

// The fastest, and the one to use unless you have a reason.
tg_status tg_ziggurat_f32(tg_rng *rng, float *out, size_t n, float mean, float sigma);

// The same sequence rounded to the nearest integer and saturated. Mean and sigma are in output
// units. These use no floating point. z has steps of 2^-28, which show once sigma passes 2^28.
tg_status tg_ziggurat_q15(tg_rng *rng, int16_t *out, size_t n, int16_t mean, int16_t sigma);
tg_status tg_ziggurat_q31(tg_rng *rng, int32_t *out, size_t n, int32_t mean, int32_t sigma);

// These two make pairs, and keep an odd one out in the state for the next call.
tg_status tg_box_muller_f32(tg_rng *rng, float *out, size_t n, float mean, float sigma);
tg_status tg_polar_f32(tg_rng *rng, float *out, size_t n, float mean, float sigma);

// tg_quantile of each tg_u32; it ends at 6.34 sigma. It rejects nothing, so its time has a bound on
// every core. Flash caches aside, it takes the same cycles whatever it draws on a Cortex-M4 that
// uses its FPU, if GCC builds it without TG_PORTABLE. With soft float, the time varies.
tg_status tg_inverse_f32(tg_rng *rng, float *out, size_t n, float mean, float sigma);

// Rejection under a Laplace envelope; 76% of tries are accepted.
tg_status tg_rejection_f32(tg_rng *rng, float *out, size_t n, float mean, float sigma);

// The N(0,1) quantile of (u + 1/2) / 2^32, within 1e-6 and never falling as u grows.
// For stratified and quasi-random inputs.
float tg_quantile(uint32_t u);

// The sigma of a normal with this full width at half maximum.
float tg_sigma_from_fwhm(float fwhm);

// Adds to each value, in place, what tg_ziggurat_f32 would give with mean 0.
tg_status tg_add_noise_f32(tg_rng *rng, float *buffer, size_t n, float sigma);

// The normal with this mean and sigma, given that low <= x <= high. It is exact and quick for any
// low < high, and either may be infinite. Sigma 0 gives the mean, which must then be inside.
tg_status tg_truncated_f32(tg_rng *rng, float *out, size_t n, float mean, float sigma, float low,
                           float high);

#define TG_MAX_DIMENSION 255

// Finds the lower triangular L for which L L' is the covariance, which may be singular. Each of
// the three arrays holds dimension * dimension floats, row by row; `work` is scratch.
// `factor` may be `covariance` itself. Any other overlap among the three is TG_ERROR_OVERLAP.
// Faults of up to 4e-6 * dimension in a correlation pass as rounding.
//
// Where variables move almost together, their difference keeps its small variance to about 1%.
// Only a variance that rounding the entries to floats could have made may count as zero: one under
// about 2e-7 of the entries, for two variables. For less, factor in double and pass that factor on.
tg_status tg_cholesky_f32(float *factor, const float *covariance, size_t dimension, float *work);

// n vectors, one after another: mean + L z, for L from tg_cholesky_f32. `mean` is one vector.
// It may be `out` itself, or any other of the n vectors in `out`: all n are then drawn around the
// mean as it was before the call. So to move each of many particles from its own place, call this
// for each, with n = 1 and out = mean. Any other overlap with `out` is TG_ERROR_OVERLAP.
tg_status tg_correlated_f32(tg_rng *rng, float *out, size_t n, const float *mean,
                            const float *factor, size_t dimension);

// The newest table format that this library reads. It reads every earlier one too.
#define TG_TABLE_FORMAT 1

// Samples of a measured profile, from a table that `tinygauss table` wrote. Its time is bounded,
// and is constant under the same conditions as tg_inverse_f32's. It checks only the table's header.
// An `out` that overlaps the table is TG_ERROR_OVERLAP.
tg_status tg_table_f32(tg_rng *rng, float *out, size_t n, const uint32_t *table);

// Call this once on a table that was not compiled in. Sampling one that passes stays within its
// `words` and gives finite values.
tg_status tg_table_check(const uint32_t *table, size_t words);

// The samplers below call your functions, and give the same bits wherever those do. A fault that
// shows only while drawing ends the call with an error: discard the whole buffer then.
// Your functions may read `out`: each sample is stored only once it has been accepted.
typedef float (*tg_function)(float x, void *context);

typedef struct {
    tg_function density;  // need not be normalised
    tg_function envelope; // nowhere below the density
    // Draws x with a density proportional to the envelope.
    float (*propose)(tg_rng *rng, void *context);
    void *context;
    uint32_t max_tries; // for each sample
} tg_envelope;

// Rejection in general. Gives TG_ERROR_ENVELOPE on seeing the density above the envelope by more
// than rounding (8e-6 of it), and TG_ERROR_TRIES when max_tries proposals in a row are rejected.
// Gives TG_ERROR_HEIGHT on seeing an envelope between 0 and 2^-141, and TG_ERROR_WIDTH if the
// call's first 64 samples differ, but by fewer than 8 floats.
tg_status tg_envelope_f32(tg_rng *rng, float *out, size_t n, const tg_envelope *shape);

#define TG_HULL_KNOTS 64

// A knot is a point where two pieces of a hull meet. It also holds the data of the piece to its
// right. Its fields are private.
typedef struct {
    float x, height;
    // A hull is built, drawn from and refined in turn. The three stages share this memory.
    union {
        struct {
            uint32_t gap_bits;  // a float: how far the log density may lie above the chord
            uint32_t area_bits; // a float: the piece's area under the hull
        } building;
        struct {
            uint32_t squeeze_end; // a word below this is accepted with no call of the density
            uint32_t end;         // a word up to this picks the piece, if no earlier piece takes it
        } drawing;
        struct {
            uint32_t tested_words; // how many of the piece's words need a call of the density
        } refining;
    } stage;
    int32_t rise; // the change in height across the piece, times 2^26
} tg_knot;

// All the memory of adaptive rejection. It is plain data, and private but for `rejections`.
// It holds pointers, so unlike a tg_rng it is never safe as junk: start it with tg_hull_init.
typedef struct {
    tg_function log_density;
    void *context;
    float low, high;
    uint32_t rejections; // so far, modulo 2^32
    uint8_t count, status;
    uint8_t guide[64];
    tg_knot knots[TG_HULL_KNOTS];
} tg_hull;

// Starts a hull for a concave log density, known up to a constant, between bounds that may be
// infinite. It may return minus infinity, but not at `start`, which is any point inside.
//
// Floats must resolve the peak. This call or tg_adaptive_f32 gives TG_ERROR_HEIGHT if the log
// density there is beyond +-2^18: subtract that value before rounding to float. They give
// TG_ERROR_WIDTH if the peak is under 16 floats wide, 4 to a sigma: draw the offset from it.
tg_status tg_hull_init(tg_hull *hull, tg_function log_density, void *context, float low, float high,
                       float start);

// Adaptive rejection. Each rejection tightens the hull, until over 99% of tries are accepted.
// After an error such as TG_ERROR_CONCAVITY, the hull repeats it until tg_hull_init.
tg_status tg_adaptive_f32(tg_rng *rng, float *out, size_t n, tg_hull *hull);

#ifdef __cplusplus
}
#endif

#endif
