// NumPy's float32 Ziggurat. The benchmark extracts numpy_normal.h from NumPy's source distribution.
// This file supplies the definitions that it needs.
#include "bench_methods.h"
#include "tg_mwc.h"

#include <math.h>

typedef tg_mwc bitgen_t;
#define next_uint32 tg_mwc_next
#define next_float(source) ((float)(tg_mwc_next(source) >> 8) * 0x1p-24f)
#define npy_log1pf log1pf

#include <numpy_normal.h>

tg_status fill_numpy(job *self, void *samples, size_t count) {
    float *out = samples;
    tg_mwc source = self->rng.uniform;
    for (size_t i = 0; i < count; i++) {
        out[i] = random_standard_normal_f(&source);
    }
    self->rng.uniform = source;
    return TG_OK;
}
