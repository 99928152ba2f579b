// Elimination finds the variance of a residual by subtraction. The error is then about 1e-7 times
// the variance of the variable itself. This file computes it as w'Cw instead, where w is the
// weights and C is the covariance, in sums with about 35 significant bits. The true weights
// minimise w'Cw, so a rounding error in the weights has only a second-order effect.
#include "tg_elimination.h"

#define MOST_VARIANCE_ERROR 0.01f

// The rounding error reaches its bound only if every entry lay half-way between two floats. That is
// unlikely, so a variance above this fraction of the bound is taken as real.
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

// The weight of a variable in a row's residual, converted to the units of the covariance.
static float weight_of(const tg_elimination *matrix, size_t row, size_t variable) {
    const float weight = variable == row ? 1.0f : matrix->work[row * matrix->size + variable];
    return tg_div(weight, tg_deviation_of(entry_at(matrix, variable, variable)));
}

// Keeps the top 12 significant bits. The product of two such numbers is exact in a float.
static float upper_half(float value) {
    return tg_bits_float(tg_float_bits(value) & UINT32_C(0xfffff000));
}

// The covariance of one variable with a row's residual, summed in two floats. `low` collects what
// `high` cannot hold: the small parts of each product (Dekker's method), and the rounding error of
// each addition (Knuth's two-sum).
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

// An upper bound on how much rounding the entries to floats has changed the covariance of variable
// j with a row's residual. Entry (j, k) may be wrong by half its last bit, plus its difference from
// entry (k, j). An entry that equals the variance of j or of k was rounded in the same way as that
// variance, so it adds nothing.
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
