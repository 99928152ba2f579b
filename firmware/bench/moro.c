// Moro's inversion formula (Risk 8(2), 1995) in float: Beasley and Springer's rational function in
// the middle, and a polynomial in ln(-ln p) in the tails. It makes N(0,1).
#include "bench_methods.h"
#include "xoshiro.h"

#include <math.h>

static const float numerator[] = {-25.44106049637f, 41.39119773534f, -18.61500062529f,
                                  2.50662823884f};
static const float denominator[] = {3.13082909833f, -21.06224101826f, 23.08336743743f,
                                    -8.47351093090f, 1.0f};
static const float tail[] = {0.0000003960315187f, 0.0000002888167364f, 0.0000321767881768f,
                             0.0003951896511919f, 0.0038405729373609f, 0.0276438810333863f,
                             0.1607979714918209f, 0.9761690190917186f, 0.3374754822726147f};

static inline float horner(const float *coefficients, size_t count, float x) {
    float sum = coefficients[0];
#pragma GCC unroll 8
    for (size_t i = 1; i < count; i++) {
        sum = sum * x + coefficients[i];
    }
    return sum;
}

tg_status fill_moro(job *self, void *samples, size_t count) {
    float *out = samples;
    xoshiro source = self->rng.uniform;
    for (size_t i = 0; i < count; i++) {
        const uint32_t word = xoshiro_next(&source);
        const float p = (float)(word | 1) * 0x1p-33f; // the nearer tail's probability
        const float y = 0.5f - p;
        const float z = y < 0.42f ? y * horner(numerator, 4, y * y) / horner(denominator, 5, y * y)
                                  : horner(tail, 9, logf(-logf(p)));
        out[i] = word & 1 ? z : -z;
    }
    self->rng.uniform = source;
    return TG_OK;
}
