#include "timing.h"

#include "board.h"

static uint32_t cycles_to_read_counter(void) {
    uint32_t cycles = 0;
    board_interrupts(false);
    // The first round fills the instruction cache.
    for (int round = 0; round < 2; round++) {
        const uint32_t start = board_cycles();
        cycles = board_cycles() - start;
    }
    board_interrupts(true);
    return cycles;
}

// The difference is taken modulo 2^32, so it is right across a wrap of the counter.
static uint32_t net_cycles(const timing *self, uint32_t start, uint32_t end) {
    const uint32_t gross = end - start;
    return gross > self->overhead ? gross - self->overhead : 0;
}

bool timing_counter_runs(void) {
    return cycles_to_read_counter() != 0;
}

tg_status timing_start(timing *self, const job_method *method, const job *original) {
    self->method = method;
    self->overhead = cycles_to_read_counter();

    board_interrupts(false);
    const uint32_t start = board_cycles();
    const tg_status status = job_start(&self->state, method, &original->settings, original->table,
                                       original->table_words);
    const uint32_t end = board_cycles();
    board_interrupts(true);

    self->cycles = (time_reply){.seeding = net_cycles(self, start, end)};
    return status;
}

tg_status timing_call(timing *self, void *out, size_t count) {
    tg_status (*const fill)(job *, void *, size_t) = self->method->fill;

    board_interrupts(false);
    const uint32_t start = board_cycles();
    const tg_status status = fill(&self->state, out, count);
    const uint32_t end = board_cycles();
    board_interrupts(true);

    self->last_call = net_cycles(self, start, end);
    self->cycles.total += self->last_call;
    if (self->last_call > self->cycles.slowest_call) {
        self->cycles.slowest_call = self->last_call;
    }
    return status;
}
