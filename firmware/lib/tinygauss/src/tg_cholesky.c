// The Cholesky factor of a covariance that may be singular.
//
// The textbook recurrence divides by pivots that rounding has ruined. So this scales the matrix to
// correlations, which takes unequal units out of the problem, and always eliminates the largest
// pivot, until only rounding is left (Higham, 1990). Rotations then make the root triangular.
#include "tg_order.h"
#include "tg_overlap.h"

// Per dimension, in correlations: the least pivot that counts, and the most that is put down to
// rounding.
#define LEAST_PIVOT 0x1p-22f
#define MOST_ROUNDING 0x1p-18f

#define LEAST_VARIANCE 0x1p-126f

static float deviation_of(float variance) {
    return tg_sqrt(tg_max(variance, LEAST_VARIANCE));
}

static bool find_correlations(float *work, const float *covariance, size_t size, float rounding) {
    for (size_t i = 0; i < size; i++) {
        const float variance = covariance[i * size + i];
        if (!tg_is_finite(variance) || tg_is_negative(variance)) {
            return false;
        }
        const float own = deviation_of(variance);
        work[i * size + i] = 1.0f;
        for (size_t j = 0; j < i; j++) {
            const float both = tg_mul(own, deviation_of(covariance[j * size + j]));
            const float lower = tg_div(covariance[i * size + j], both);
            const float upper = tg_div(covariance[j * size + i], both);
            if (!tg_is_within(lower, 2.0f) || !tg_is_within(tg_sub(lower, upper), rounding)) {
                return false;
            }
            work[i * size + j] = work[j * size + i] = tg_mul(tg_add(lower, upper), 0.5f);
        }
    }
    return true;
}

// A finished row has a negative pivot, well below any that rounding leaves in the others.
static bool is_finished(const float *work, size_t size, size_t row, float rounding) {
    return tg_less(work[row * size + row], tg_negate(rounding));
}

// Turns row `pivot` into a row r of the root, and takes r'r from the unfinished rows.
static bool eliminate(float *work, size_t size, size_t pivot, float rounding) {
    float *root = work + pivot * size;
    const float scale = tg_negate(tg_sqrt(root[pivot]));
    for (size_t j = 0; j < size; j++) {
        root[j] = tg_div(root[j], scale);
    }
    for (size_t i = 0; i < size; i++) {
        if (is_finished(work, size, i, rounding)) {
            continue;
        }
        float *row = work + i * size;
        for (size_t j = 0; j < size; j++) {
            row[j] = tg_sub(row[j], tg_mul(root[i], root[j]));
        }
        row[pivot] = 0.0f;
        if (is_finished(work, size, i, rounding)) {
            return false; // a negative variance is left
        }
    }
    return true;
}

// Replaces the correlations C with a matrix R for which R'R = C.
static bool find_root(float *work, size_t size, float rounding) {
    for (;;) {
        size_t pivot = 0;
        for (size_t i = 1; i < size; i++) {
            pivot = tg_less(work[pivot * size + pivot], work[i * size + i]) ? i : pivot;
        }
        if (tg_less(work[pivot * size + pivot], tg_mul(rounding, LEAST_PIVOT / MOST_ROUNDING))) {
            break;
        }
        if (!eliminate(work, size, pivot, rounding)) {
            return false;
        }
    }
    for (size_t i = 0; i < size; i++) {
        if (is_finished(work, size, i, rounding)) {
            continue;
        }
        for (float *left = work + i * size; left != work + (i + 1) * size; left++) {
            if (!tg_is_within(*left, rounding)) {
                return false;
            }
            *left = 0.0f;
        }
    }
    return true;
}

// Givens's rotation of two rows, which clears lower[0] and keeps R'R.
static void rotate_rows(float *upper, float *lower, size_t length) {
    const float radius = tg_sqrt(tg_add(tg_mul(*upper, *upper), tg_mul(*lower, *lower)));
    const float cosine = tg_div(*upper, radius), sine = tg_div(*lower, radius);
    for (size_t j = 0; j < length; j++) {
        const float a = upper[j], b = lower[j];
        upper[j] = tg_add(tg_mul(cosine, a), tg_mul(sine, b));
        lower[j] = tg_sub(tg_mul(cosine, b), tg_mul(sine, a));
    }
}

// Afterwards R is upper triangular, with no negative pivot. What lies below is not to be read.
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
    const float rounding = tg_mul((float)(uint32_t)dimension, MOST_ROUNDING);
    if (!find_correlations(work, covariance, dimension, rounding) ||
        !find_root(work, dimension, rounding)) {
        return TG_ERROR_COVARIANCE;
    }
    make_triangular(work, dimension);
    for (size_t i = 0; i < dimension; i++) {
        const float variance = covariance[i * dimension + i];
        const float deviation = tg_less(variance, LEAST_VARIANCE) ? 0.0f : tg_sqrt(variance);
        for (size_t j = 0; j < dimension; j++) {
            factor[i * dimension + j] = j <= i ? tg_mul(work[j * dimension + i], deviation) : 0.0f;
        }
    }
    return TG_OK;
}
