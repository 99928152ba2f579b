// The one list of methods. The firmware, the twin, the command line and the benchmark follow it.
#include "job.h"

#define FLOAT_METHOD(name)                                                                         \
    static tg_status fill_##name(job *self, void *out, size_t count) {                             \
        return tg_##name##_f32(&self->rng, out, count, self->settings.mean.f32,                    \
                               self->settings.sigma.f32);                                          \
    }

FLOAT_METHOD(ziggurat)
FLOAT_METHOD(box_muller)
FLOAT_METHOD(polar)
FLOAT_METHOD(inverse)
FLOAT_METHOD(rejection)

static tg_status fill_ziggurat_q15(job *self, void *out, size_t count) {
    return tg_ziggurat_q15(&self->rng, out, count, (int16_t)self->settings.mean.i32,
                           (int16_t)self->settings.sigma.i32);
}

static tg_status fill_ziggurat_q31(job *self, void *out, size_t count) {
    return tg_ziggurat_q31(&self->rng, out, count, self->settings.mean.i32,
                           self->settings.sigma.i32);
}

const job_method job_methods[] = {
    {"ziggurat", JOB_F32, fill_ziggurat},
    {"box-muller", JOB_F32, fill_box_muller},
    {"polar", JOB_F32, fill_polar},
    {"inverse", JOB_F32, fill_inverse},
    {"rejection", JOB_F32, fill_rejection},
    {"ziggurat-q15", JOB_Q15, fill_ziggurat_q15},
    {"ziggurat-q31", JOB_Q31, fill_ziggurat_q31},
    {NULL, JOB_F32, NULL},
};
