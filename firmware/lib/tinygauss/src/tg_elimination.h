// The state of a Cholesky elimination, and exact measures of the variance that it has left.
//
// `work` starts as the correlations. A finished row is a row of the root. An unfinished row stands
// for a residual: its variable, less the best prediction of it from the finished variables. The
// row's finished columns hold the weights of those variables in the residual. Its other columns
// hold the covariances between residuals, and so its diagonal is the variance that is left.
#ifndef TG_ELIMINATION_H
#define TG_ELIMINATION_H

#include "tg_order.h"

#define TG_LEAST_VARIANCE 0x1p-126f

typedef struct {
    float *work;
    const float *covariance;
    size_t size;
    float rounding; // the most, in a correlation, that is put down to rounding
} tg_elimination;

// The square root of a variance, kept above zero so that it can divide.
float tg_deviation_of(float variance);

TG_INLINE float tg_pivot(const tg_elimination *matrix, size_t row) {
    return matrix->work[row * matrix->size + row];
}

// A finished row has a negative pivot, well below any that rounding leaves in the others.
TG_INLINE bool tg_is_finished(const tg_elimination *matrix, size_t row) {
    return tg_less(tg_pivot(matrix, row), tg_negate(matrix->rounding));
}

// Whether `variance` is within 1% of the true variance of a row's residual. Any value passes if
// the true one is so small that rounding a singular matrix to floats could have made it.
bool tg_residual_agrees(const tg_elimination *matrix, size_t row, float variance);

// Replaces the variance and the covariances in an unfinished row with the true ones.
void tg_residual_restore(const tg_elimination *matrix, size_t row);

#endif
