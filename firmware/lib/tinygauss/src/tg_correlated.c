// Correlated vectors: mean + L z. Row i of L needs only z[0..i], so from the last row up, each
// vector of the Ziggurat's samples can be transformed where it lies.
#include "tg_order.h"

// With entries this small, no sum can carry a finite mean to infinity.
#define LARGEST_FACTOR 0x1p80f

static tg_status check_mean_and_factor(const float *mean, const float *row, size_t size) {
    for (size_t i = 0; i < size; i++, row += size) {
        if (TG_RARELY(!tg_is_finite(mean[i]))) {
            return TG_ERROR_MEAN;
        }
        for (size_t j = 0; j <= i; j++) {
            if (TG_RARELY(!tg_is_within(row[j], LARGEST_FACTOR))) {
                return TG_ERROR_COVARIANCE;
            }
        }
    }
    return TG_OK;
}

// Three vectors in turn share each load of L, and none waits for the FPU. They may be one vector.
TG_INLINE void transform_three(float *a, float *b, float *c, const float *mean, const float *factor,
                               size_t size) {
    const float *row = factor + size * size;
    for (size_t i = size; i-- > 0;) {
        row -= size;
        const float *weight = row, *next_a = a, *next_b = b, *next_c = c;
        const float first = *weight++, z_a = *next_a++, z_b = *next_b++, z_c = *next_c++;
        const float offset = mean[i];
        float sum_a = tg_mul(z_a, first), sum_b = tg_mul(z_b, first), sum_c = tg_mul(z_c, first);
        while (weight != row + i + 1) {
            const float by = *weight++;
            float term_a = *next_a++, term_b = *next_b++, term_c = *next_c++;
            term_a = tg_mul(term_a, by);
            term_b = tg_mul(term_b, by);
            term_c = tg_mul(term_c, by);
            sum_a = tg_add(sum_a, term_a);
            sum_b = tg_add(sum_b, term_b);
            sum_c = tg_add(sum_c, term_c);
        }
        sum_a = tg_add(sum_a, offset);
        sum_b = tg_add(sum_b, offset);
        sum_c = tg_add(sum_c, offset);
        a[i] = sum_a;
        b[i] = sum_b;
        c[i] = sum_c;
    }
}

tg_status tg_correlated_f32(tg_rng *rng, float *out, size_t n, const float *mean,
                            const float *factor, size_t dimension) {
    if (!rng || !out || !mean || !factor) {
        return TG_ERROR_NULL;
    }
    if (dimension == 0 || dimension > TG_MAX_DIMENSION) {
        return TG_ERROR_DIMENSION;
    }
    const tg_status status = check_mean_and_factor(mean, factor, dimension);
    if (status != TG_OK) {
        return status;
    }
    (void)tg_ziggurat_f32(rng, out, n * dimension, 0.0f, 1.0f);
    for (const float *end = out + n * dimension; out != end;) {
        float *second = out + dimension == end ? out : out + dimension;
        float *third = second + dimension == end ? second : second + dimension;
        transform_three(out, second, third, mean, factor, dimension);
        out = third + dimension;
    }
    return TG_OK;
}
