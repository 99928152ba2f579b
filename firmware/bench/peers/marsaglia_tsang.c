// The Ziggurat of Marsaglia and Tsang (J. Stat. Softw. 5(8), 2000): 128 layers, all in float.
#include "bench_methods.h"
#include "tg_mwc.h"

#include <math.h>
#include <stdbool.h>

#define LAYERS 128
#define TAIL_START 3.442619855899
#define LAYER_AREA 9.91256303526217e-3

static struct {
    uint32_t inner; // a smaller |word| is within the next layer's width, and needs no test
    float width;    // x = word * width
} layers[LAYERS];
static float heights[LAYERS];

// This runs when the job starts, in its fill of 0 samples. So it is never part of a timing.
static void build_layers(void) {
    double x = TAIL_START;
    const double base = LAYER_AREA / exp(-x * x / 2);
    layers[0].inner = (uint32_t)(x / base * 0x1p31);
    layers[0].width = (float)(base * 0x1p-31);
    heights[0] = 1.0f;
    for (int i = LAYERS - 1; i > 0; i--) {
        const double height = exp(-x * x / 2);
        const double narrower = i > 1 ? sqrt(-2 * log(LAYER_AREA / x + height)) : 0;
        layers[i].inner = (uint32_t)(narrower / x * 0x1p31);
        layers[i].width = (float)(x * 0x1p-31);
        heights[i] = (float)height;
        x = narrower;
    }
}

// SHR3 is the uniform generator that the paper uses. It has known flaws, but it is the fastest.
TG_INLINE uint32_t next_word(tg_mwc *source, bool shr3) {
    if (!shr3) {
        return tg_mwc_next(source);
    }
    const uint32_t before = source->carry;
    source->carry ^= source->carry << 13;
    source->carry ^= source->carry >> 17;
    source->carry ^= source->carry << 5;
    return before + source->carry;
}

TG_INLINE float next_unit(tg_mwc *source, bool shr3) {
    return (float)(next_word(source, shr3) | 1) * 0x1p-32f;
}

TG_INLINE float next_normal(tg_mwc *source, bool shr3) {
    for (;;) {
        const int32_t word = (int32_t)next_word(source, shr3);
        const int32_t layer = word & (LAYERS - 1);
        const float x = (float)word * layers[layer].width;
        const uint32_t size = (uint32_t)(word ^ (word >> 31)); // |word| or 1 less, in one cycle
        if (!TG_RARELY(size >= layers[layer].inner)) {
            return x;
        }
        while (layer == 0) {
            const float step = logf(next_unit(source, shr3)) * (float)(-1 / TAIL_START);
            if (-2 * logf(next_unit(source, shr3)) >= step * step) {
                return copysignf((float)TAIL_START + step, x);
            }
        }
        const float low = heights[layer], high = heights[layer - 1];
        if (low + next_unit(source, shr3) * (high - low) < expf(-0.5f * x * x)) {
            return x;
        }
    }
}

TG_INLINE tg_status fill(job *self, float *out, size_t count, bool shr3) {
    if (layers[0].inner == 0) {
        build_layers();
    }
    tg_mwc source = self->rng.uniform;
    for (size_t i = 0; i < count; i++) {
        out[i] = next_normal(&source, shr3);
    }
    self->rng.uniform = source;
    return TG_OK;
}

tg_status fill_marsaglia_tsang(job *self, void *samples, size_t count) {
    return fill(self, samples, count, false);
}

tg_status fill_marsaglia_tsang_shr3(job *self, void *samples, size_t count) {
    return fill(self, samples, count, true);
}
