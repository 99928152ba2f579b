// The state of a Cholesky elimination, and accurate measurement of the variance that is left.
//
// The elimination turns `work` from the matrix of correlations into a root: a matrix R for which
// R'R equals the correlations, where R' is the transpose. It finishes one row at a time, and a
// finished row is a row of R. Each row and each column belongs to one variable.
//
// An unfinished row describes a residual: the row's variable minus its best linear prediction from
// the finished variables. In that row:
//   - the column of a finished variable holds the weight of that variable in the residual;
//   - any other column holds the covariance with that variable's residual;
//   - so the diagonal entry, the pivot, is the variance of the residual.
#ifndef TG_ELIMINATION_H
#define TG_ELIMINATION_H

#include "tg_order.h"

#define TG_LEAST_VARIANCE 0x1p-126f

typedef struct {
    float *work;
    const float *covariance;
    size_t size;
    float rounding; // the largest error in a correlation that is accepted as rounding
} tg_elimination;

// The square root of a variance. The result is always above zero, so it is safe to divide by.
float tg_deviation_of(float variance);

TG_INLINE float tg_pivot(const tg_elimination *matrix, size_t row) {
    return matrix->work[row * matrix->size + row];
}

// A finished row is marked by a negative pivot. It is well below any negative value that rounding
// can leave in an unfinished row.
TG_INLINE bool tg_is_finished(const tg_elimination *matrix, size_t row) {
    return tg_less(tg_pivot(matrix, row), tg_negate(matrix->rounding));
}

// Whether `variance` is within 1% of the true variance of a row's residual. Also returns true if
// the true variance is so small that it could come from rounding a singular matrix to floats.
bool tg_residual_agrees(const tg_elimination *matrix, size_t row, float variance);

// Recomputes the variance and the covariances of an unfinished row directly from the covariance.
void tg_residual_restore(const tg_elimination *matrix, size_t row);

#endif
