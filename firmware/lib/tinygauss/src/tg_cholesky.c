// The Cholesky factor of a covariance that may be singular. tg_elimination.h explains the terms.
//
// The textbook recurrence can divide by a pivot that is mostly rounding error. This avoids that
// (Higham, 1990):
//   1. Scale the matrix to correlations, so that the units of the variables do not matter.
//   2. Always eliminate the largest pivot, until only rounding error is left. This gives a root.
//   3. Make the root triangular by rotations, and scale it back.
//
// A small pivot is the variance of a difference between almost perfectly correlated variables. It
// comes from a subtraction, which may have lost most of its digits. So each small pivot is checked.
// If one is wrong, step 2 starts again, and this time computes the small pivots directly from the
// covariance.
#include "tg_elimination.h"
#include "tg_overlap.h"

// The smallest pivot that is eliminated, and the largest error in a correlation that is accepted as
// rounding. Both are multiplied by the dimension.
#define LEAST_PIVOT 0x1p-22f
#define MOST_ROUNDING 0x1p-18f

// Only pivots below this are checked. Rounding changes a larger one by much less than 1%.
#define SMALL_PIVOT 0x1p-10f

// These replace LEAST_PIVOT and MOST_ROUNDING after the small pivots have been recomputed, when the
// errors are near 2^-34. tg_is_finished needs the square root of the first to exceed the second.
#define LEAST_RESTORED_PIVOT 0x1p-28f
#define RESTORED_ROUNDING 0x1p-16f

// Writes the correlations to `work`. Returns false if a variance is negative or not finite, if a
// correlation is far out of range, or if the matrix is not symmetric.
static bool find_correlations(const tg_elimination *matrix) {
    const float *covariance = matrix->covariance;
    const size_t size = matrix->size;
    for (size_t i = 0; i < size; i++) {
        const float variance = covariance[i * size + i];
        if (!tg_is_finite(variance) || tg_is_negative(variance)) {
            return false;
        }
        const float own = tg_deviation_of(variance);
        matrix->work[i * size + i] = 1.0f;
        for (size_t j = 0; j < i; j++) {
            const float both = tg_mul(own, tg_deviation_of(covariance[j * size + j]));
            const float lower = tg_div(covariance[i * size + j], both);
            const float upper = tg_div(covariance[j * size + i], both);
            if (!tg_is_within(lower, 2.0f) ||
                !tg_is_within(tg_sub(lower, upper), matrix->rounding)) {
                return false;
            }
            matrix->work[i * size + j] = tg_mul(tg_add(lower, upper), 0.5f);
            matrix->work[j * size + i] = matrix->work[i * size + j];
        }
    }
    return true;
}

// Picks the row with the largest pivot. Returns whether that pivot reaches `least`.
static bool choose_pivot(const tg_elimination *matrix, float least, size_t *pivot) {
    *pivot = 0;
    for (size_t i = 1; i < matrix->size; i++) {
        *pivot = tg_less(tg_pivot(matrix, *pivot), tg_pivot(matrix, i)) ? i : *pivot;
    }
    return !tg_less(tg_pivot(matrix, *pivot), least);
}

// Turns row `pivot` into a row r of the root, and subtracts r'r from the unfinished rows. The same
// subtraction updates their weights. Returns false if that leaves a negative variance.
static bool eliminate(const tg_elimination *matrix, size_t pivot) {
    const size_t size = matrix->size;
    float *root = matrix->work + pivot * size;
    const float scale = tg_negate(tg_sqrt(root[pivot]));
    for (size_t j = 0; j < size; j++) {
        root[j] = tg_div(root[j], scale);
    }
    for (size_t i = 0; i < size; i++) {
        if (tg_is_finished(matrix, i)) {
            continue;
        }
        float *row = matrix->work + i * size;
        for (size_t j = 0; j < size; j++) {
            row[j] = tg_sub(row[j], tg_mul(root[i], root[j]));
        }
        row[pivot] = tg_negate(tg_div(root[i], root[pivot]));
        if (tg_is_finished(matrix, i)) {
            return false; // a negative variance is left
        }
    }
    // The finished columns of this row still hold weights, but the root is zero there. The zero is
    // -0, because the whole row was divided by a negative scale.
    for (size_t j = 0; j < size; j++) {
        if (j != pivot && tg_is_finished(matrix, j)) {
            root[j] = tg_bits_float(TG_FLOAT_SIGN);
        }
    }
    return true;
}

// Whether the covariances that are left in an unfinished row are no more than rounding.
static bool is_negligible(const tg_elimination *matrix, size_t row) {
    for (size_t j = 0; j < matrix->size; j++) {
        if (!tg_is_finished(matrix, j) &&
            !tg_is_within(matrix->work[row * matrix->size + j], matrix->rounding)) {
            return false;
        }
    }
    return true;
}

// Eliminates until only rounding error is left. Returns false if the matrix is not positive
// semi-definite. Sets *is_accurate to false if a small pivot failed its check.
static bool find_root(const tg_elimination *matrix, bool *is_accurate) {
    const float least = tg_mul(matrix->rounding, LEAST_PIVOT / MOST_ROUNDING);
    *is_accurate = true;
    for (size_t pivot; choose_pivot(matrix, least, &pivot);) {
        if (*is_accurate && tg_less(tg_pivot(matrix, pivot), SMALL_PIVOT)) {
            *is_accurate = tg_residual_agrees(matrix, pivot, tg_pivot(matrix, pivot));
        }
        if (!eliminate(matrix, pivot)) {
            return false;
        }
    }
    for (size_t i = 0; i < matrix->size; i++) {
        if (!tg_is_finished(matrix, i)) {
            if (!is_negligible(matrix, i)) {
                return false;
            }
            *is_accurate = *is_accurate && tg_residual_agrees(matrix, i, 0.0f);
        }
    }
    return true;
}

// Rounded entries can give two residuals a correlation beyond +-1. Division by a small pivot would
// magnify that error, so the correlation is clamped to +-1.
static void limit_correlations(const tg_elimination *matrix, size_t pivot) {
    float *row = matrix->work + pivot * matrix->size;
    const float own = tg_deviation_of(row[pivot]);
    for (size_t j = 0; j < matrix->size; j++) {
        if (j != pivot && !tg_is_finished(matrix, j)) {
            const float most = tg_mul(own, tg_deviation_of(tg_pivot(matrix, j)));
            row[j] = tg_max(tg_negate(most), tg_min(row[j], most));
        }
    }
}

// Repeats the elimination, with the small pivots computed directly from the covariance. find_root
// has already accepted the matrix, so no step can fail.
static void find_root_accurately(tg_elimination *matrix) {
    size_t pivot;
    (void)find_correlations(matrix);
    while (choose_pivot(matrix, SMALL_PIVOT, &pivot)) {
        (void)eliminate(matrix, pivot);
    }
    for (size_t i = 0; i < matrix->size; i++) {
        if (!tg_is_finished(matrix, i)) {
            tg_residual_restore(matrix, i);
        }
    }
    matrix->rounding = RESTORED_ROUNDING;
    while (choose_pivot(matrix, LEAST_RESTORED_PIVOT, &pivot)) {
        limit_correlations(matrix, pivot);
        (void)eliminate(matrix, pivot);
    }
}

// After this, `work` holds the root R, and R'R is the matrix of correlations.
static void clear_unfinished_rows(const tg_elimination *matrix) {
    for (size_t i = 0; i < matrix->size; i++) {
        if (!tg_is_finished(matrix, i)) {
            for (size_t j = 0; j < matrix->size; j++) {
                matrix->work[i * matrix->size + j] = 0.0f;
            }
        }
    }
}

// A Givens rotation of two rows. It makes lower[0] zero and does not change R'R.
static void rotate_rows(float *upper, float *lower, size_t length) {
    const float radius = tg_sqrt(tg_add(tg_mul(*upper, *upper), tg_mul(*lower, *lower)));
    const float cosine = tg_div(*upper, radius), sine = tg_div(*lower, radius);
    for (size_t j = 0; j < length; j++) {
        const float a = upper[j], b = lower[j];
        upper[j] = tg_add(tg_mul(cosine, a), tg_mul(sine, b));
        lower[j] = tg_sub(tg_mul(cosine, b), tg_mul(sine, a));
    }
}

// Makes R upper triangular, with no negative entry on the diagonal. The entries below the diagonal
// are not cleared exactly, and must not be read.
static void make_triangular(float *work, size_t size) {
    for (size_t j = 0; j < size; j++) {
        float *pivot = work + j * size + j;
        for (size_t i = j + 1; i < size; i++) {
            if (!tg_is_within(work[i * size + j], 0x1p-40f)) {
                rotate_rows(pivot, work + i * size + j, size - j);
            }
        }
        if (tg_is_negative(*pivot)) {
            for (size_t k = 0; k < size - j; k++) {
                pivot[k] = tg_negate(pivot[k]);
            }
        }
    }
}

tg_status tg_cholesky_f32(float *factor, const float *covariance, size_t dimension, float *work) {
    if (!factor || !covariance || !work) {
        return TG_ERROR_NULL;
    }
    if (dimension == 0 || dimension > TG_MAX_DIMENSION) {
        return TG_ERROR_DIMENSION;
    }
    const size_t floats = dimension * dimension;
    if (tg_overlap(work, floats, covariance, floats) || tg_overlap(work, floats, factor, floats) ||
        (factor != covariance && tg_overlap(factor, floats, covariance, floats))) {
        return TG_ERROR_OVERLAP;
    }
    tg_elimination matrix = {work, covariance, dimension,
                             tg_mul((float)(uint32_t)dimension, MOST_ROUNDING)};
    bool is_accurate;
    if (!find_correlations(&matrix) || !find_root(&matrix, &is_accurate)) {
        return TG_ERROR_COVARIANCE;
    }
    if (!is_accurate) {
        find_root_accurately(&matrix);
    }
    clear_unfinished_rows(&matrix);
    make_triangular(work, dimension);
    for (size_t i = 0; i < dimension; i++) {
        const float variance = covariance[i * dimension + i];
        const float deviation = tg_less(variance, TG_LEAST_VARIANCE) ? 0.0f : tg_sqrt(variance);
        for (size_t j = 0; j < dimension; j++) {
            factor[i * dimension + j] = j <= i ? tg_mul(work[j * dimension + i], deviation) : 0.0f;
        }
    }
    return TG_OK;
}
