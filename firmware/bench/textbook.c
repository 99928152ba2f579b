// Box-Muller and polar as textbooks give them, using newlib's logf, sinf and cosf. They ignore the
// job's mean and sigma, and make N(0,1) samples. With an odd count, the second sample of the last
// pair is dropped.
#include "bench_methods.h"
#include "xoshiro.h"

#include <math.h>

tg_status fill_textbook_box_muller(job *self, void *samples, size_t count) {
    float *out = samples;
    xoshiro source = self->rng.uniform;
    for (size_t i = 0; i < count; i += 2) {
        const float radius = sqrtf(-2.0f * logf(xoshiro_unit(&source)));
        const float angle = 6.28318531f * xoshiro_unit(&source);
        out[i] = radius * cosf(angle);
        if (i + 1 < count) {
            out[i + 1] = radius * sinf(angle);
        }
    }
    self->rng.uniform = source;
    return TG_OK;
}

tg_status fill_textbook_polar(job *self, void *samples, size_t count) {
    float *out = samples;
    xoshiro source = self->rng.uniform;
    for (size_t i = 0; i < count; i += 2) {
        float x, y, s;
        do {
            x = (float)(int32_t)xoshiro_next(&source) * 0x1p-31f;
            y = (float)(int32_t)xoshiro_next(&source) * 0x1p-31f;
            s = x * x + y * y;
        } while (s >= 1.0f || s == 0.0f);
        const float factor = sqrtf(-2.0f * logf(s) / s);
        out[i] = x * factor;
        if (i + 1 < count) {
            out[i + 1] = y * factor;
        }
    }
    self->rng.uniform = source;
    return TG_OK;
}
