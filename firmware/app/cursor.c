#include "cursor.h"

// The older checkpoint stays at least this many samples behind the current position. The host never
// asks again for samples further back than that.
#define CHECKPOINT_SAMPLES 16384u

static void return_to_origin(cursor *self) {
    self->now = self->newer = self->older = self->origin;
}

tg_status cursor_start(cursor *self, const job_method *method, const job_settings *settings,
                       const uint32_t *table, size_t table_words) {
    const tg_status status = job_start(&self->origin.state, method, settings, table, table_words);
    self->method = method;
    self->origin.position = 0;
    return_to_origin(self);
    return status;
}

void cursor_approach(cursor *self, uint64_t position) {
    if (position < self->older.position) {
        return_to_origin(self);
        return;
    }
    const checkpoint *best = position < self->newer.position ? &self->older : &self->newer;
    if (self->now.position > position || self->now.position < best->position) {
        self->now = *best;
    }
}

tg_status cursor_fill(cursor *self, void *out, size_t count) {
    if (self->now.position >= self->newer.position + CHECKPOINT_SAMPLES) {
        self->older = self->newer;
        self->newer = self->now;
    }
    const tg_status status = self->method->fill(&self->now.state, out, count);
    self->now.position += count;
    if (status != TG_OK) {
        return_to_origin(self);
    }
    return status;
}

size_t cursor_sample_bytes(const cursor *self) {
    return self->method->format == JOB_Q15 ? sizeof(int16_t) : sizeof(int32_t);
}
