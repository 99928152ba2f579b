// The list of the library's methods, for the firmware and the twin (see job.h). Each method also
// has a record in host/tinygauss/sampling/methods.py, which is checked against this list.
#include "job.h"
#include "shape_methods.h"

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

// job_start asks for 0 samples. That is when the whole table is checked.
static tg_status fill_profile(job *self, void *out, size_t count) {
    return count == 0 ? tg_table_check(self->table, self->table_words)
                      : tg_table_f32(&self->rng, out, count, self->table);
}

const job_method job_methods[] = {
    {"ziggurat", JOB_F32, fill_ziggurat},
    {"box-muller", JOB_F32, fill_box_muller},
    {"polar", JOB_F32, fill_polar},
    {"inverse", JOB_F32, fill_inverse},
    {"rejection", JOB_F32, fill_rejection},
    {"ziggurat-q15", JOB_Q15, fill_ziggurat_q15},
    {"ziggurat-q31", JOB_Q31, fill_ziggurat_q31},
    {"truncated", JOB_F32, fill_truncated},
    {"correlated", JOB_F32, fill_correlated},
    {"add-noise", JOB_F32, fill_add_noise},
    {"envelope", JOB_F32, fill_envelope},
    {"adaptive", JOB_F32, fill_adaptive},
    {"profile", JOB_F32, fill_profile},
    {NULL, JOB_F32, NULL},
};
