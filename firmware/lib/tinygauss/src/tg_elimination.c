// Elimination finds the variance of a residual by subtraction, with an error near 1e-7 of the
// variable's own. This file finds it as w'Cw instead, for the weights w and the covariance C, in
// sums of about 35 bits. The variance is least at the true weights, so their rounding enters only
// squared.
#include "tg_elimination.h"

#define MOST_VARIANCE_ERROR 0.01f

// Rounding reaches its bound only if every entry lies half-way between two floats. So a variance
// this close to the bound is taken as real.
#define SHARE_OF_BOUND 0.97f

float tg_deviation_of(float variance) {
    return tg_sqrt(tg_max(variance, TG_LEAST_VARIANCE));
}

static float entry_at(const tg_elimination *matrix, size_t row, size_t column) {
    return matrix->covariance[row * matrix->size + column];
}

static bool is_in_residual(const tg_elimination *matrix, size_t row, size_t variable) {
    return variable == row || tg_is_finished(matrix, variable);
}

// For a variable in the residual, in the units of the covariance.
static float weight_of(const tg_elimination *matrix, size_t row, size_t variable) {
    const float weight = variable == row ? 1.0f : matrix->work[row * matrix->size + variable];
    return tg_div(weight, tg_deviation_of(entry_at(matrix, variable, variable)));
}

// The product of two such halves, of 12 bits each, is exact.
static float upper_half(float value) {
    return tg_bits_float(tg_float_bits(value) & UINT32_C(0xfffff000));
}

// Of one variable with a row's residual. `low` collects what the sum `high` cannot hold: the small
// parts of each product (Dekker), and the error of each addition (Knuth's two-sum).
static float covariance_with(const tg_elimination *matrix, size_t row, size_t variable) {
    float high = 0.0f, low = 0.0f;
    for (size_t k = 0; k < matrix->size; k++) {
        if (!is_in_residual(matrix, row, k)) {
            continue;
        }
        const float a = entry_at(matrix, variable, k), b = weight_of(matrix, row, k);
        const float a_high = upper_half(a), b_high = upper_half(b);
        const float term = tg_mul(a_high, b_high);
        const float rest = tg_add(tg_mul(a_high, tg_sub(b, b_high)), tg_mul(tg_sub(a, a_high), b));
        const float sum = tg_add(high, term), added = tg_sub(sum, high);
        const float lost = tg_add(tg_sub(high, tg_sub(sum, added)), tg_sub(term, added));
        high = sum;
        low = tg_add(low, tg_add(rest, lost));
    }
    return tg_add(high, low);
}

// The most that rounding to floats has moved the covariance of variable j with a row's residual.
// An entry may be off by half its last bit, and by as much as it differs from its mirror image.
// An entry that equals one of its two variances was rounded along with it, and adds nothing.
static float rounding_with(const tg_elimination *matrix, size_t row, size_t j) {
    float bound = 0.0f;
    for (size_t k = 0; k < matrix->size; k++) {
        const float entry = entry_at(matrix, j, k);
        const uint32_t bits = tg_magnitude_bits(entry);
        const bool repeats_variance = j != k && (bits == tg_float_bits(entry_at(matrix, j, j)) ||
                                                 bits == tg_float_bits(entry_at(matrix, k, k)));
        if (is_in_residual(matrix, row, k) && !repeats_variance) {
            const float weight = tg_abs(weight_of(matrix, row, k));
            const float power_of_two = tg_bits_float(bits & TG_FLOAT_INFINITY);
            const float asymmetry = tg_abs(tg_sub(entry, entry_at(matrix, k, j)));
            bound = tg_add(bound, tg_mul(tg_mul(power_of_two, weight), 0x1p-24f));
            bound = tg_add(bound, tg_mul(asymmetry, weight));
        }
    }
    return bound;
}

typedef struct {
    float variance;
    float rounding; // the most that the rounding of the entries can have added to it
} residual_measure;

static void measure_residual(residual_measure *found, const tg_elimination *matrix, size_t row) {
    found->variance = found->rounding = 0.0f;
    for (size_t k = 0; k < matrix->size; k++) {
        if (is_in_residual(matrix, row, k)) {
            const float weight = weight_of(matrix, row, k);
            const float share = tg_mul(weight, covariance_with(matrix, row, k));
            const float rounding = tg_mul(tg_abs(weight), rounding_with(matrix, row, k));
            found->variance = tg_add(found->variance, share);
            found->rounding = tg_add(found->rounding, rounding);
        }
    }
}

bool tg_residual_agrees(const tg_elimination *matrix, size_t row, float variance) {
    residual_measure found;
    measure_residual(&found, matrix, row);
    return !tg_less(tg_mul(found.rounding, SHARE_OF_BOUND), found.variance) ||
           tg_is_within(tg_sub(variance, found.variance),
                        tg_mul(found.variance, MOST_VARIANCE_ERROR));
}

void tg_residual_restore(const tg_elimination *matrix, size_t row) {
    float *entries = matrix->work + row * matrix->size;
    for (size_t other = 0; other < matrix->size; other++) {
        if (!is_in_residual(matrix, row, other)) {
            entries[other] = 0.0f;
        }
    }
    for (size_t k = 0; k < matrix->size; k++) {
        const float shared = covariance_with(matrix, row, k);
        for (size_t other = 0; other < matrix->size; other++) {
            if (!is_in_residual(matrix, row, other) && is_in_residual(matrix, other, k)) {
                entries[other] =
                    tg_add(entries[other], tg_mul(weight_of(matrix, other, k), shared));
            }
        }
    }
    residual_measure found;
    measure_residual(&found, matrix, row);
    entries[row] = tg_max(found.variance, 0.0f);
}
