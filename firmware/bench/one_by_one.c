// tg_normal in a loop, as a caller who wants one sample at a time would use it.
#include "bench_methods.h"

tg_status fill_one_by_one(job *self, void *samples, size_t count) {
    float *out = samples;
    for (size_t i = 0; i < count; i++) {
        out[i] = tg_normal(&self->rng);
    }
    return TG_OK;
}
