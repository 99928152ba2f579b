#include "mock_board.h"

#include "app.h"
#include "bench_methods.h"

#include <stdlib.h>
#include <string.h>

#define CYCLES_TO_READ_COUNTER 5u

uint8_t mock_output[1u << 20u];
double mock_seconds;
uint32_t mock_unmasked_calls;

static const uint8_t *input;
static size_t input_left;
static size_t output_size;
static uint32_t baud_now;
static uint32_t counter;
static bool counting;
static bool masked;

void mock_power_on(uint32_t cycles, bool counter_runs) {
    counter = cycles;
    counting = counter_runs;
    mock_seconds = 0;
    output_size = 0;
    app_init();
}

size_t mock_poll(const uint8_t *bytes, size_t count) {
    input = bytes;
    input_left = count;
    output_size = 0;
    app_poll();
    if (masked) {
        abort();
    }
    return output_size;
}

board_info board_init(void) {
    baud_now = BOARD_START_BAUD;
    return (board_info){"mock", 168000000u, BOARD_CLOCK_EXTERNAL};
}

bool board_read(uint8_t *byte) {
    if (input_left == 0) {
        return false;
    }
    input_left--;
    *byte = *input++;
    return true;
}

void board_write(const uint8_t *bytes, size_t count) {
    memcpy(mock_output + output_size, bytes, count);
    output_size += count;
    mock_seconds += 10.0 * (double)count / baud_now;
}

bool board_baud_possible(uint32_t baud) {
    return baud <= 2000000u;
}

void board_set_baud(uint32_t baud) {
    baud_now = baud;
}

uint32_t board_millis(void) {
    return (uint32_t)(mock_seconds * 1000);
}

uint32_t board_cycles(void) {
    counter += CYCLES_TO_READ_COUNTER;
    return counting ? counter : 0;
}

void board_interrupts(bool enabled) {
    masked = !enabled;
}

void board_idle(void) {
    mock_seconds += 0.001;
}

// Takes 20 cycles a call and 100,000 a sample; the third call for samples takes 7 more.
static tg_status costly(job *self, void *out, size_t count) {
    counter += 20u + 100000u * (uint32_t)count;
    if (count > 0) {
        counter += ++self->settings.stream == 3 ? 7u : 0u;
        mock_unmasked_calls += !masked;
    }
    memset(out, 0, count * sizeof(float));
    return TG_OK;
}

// Fails once it has made as many samples as its seed says.
static tg_status failing(job *self, void *out, size_t count) {
    if (count > self->settings.seed) {
        return TG_ERROR_NULL;
    }
    self->settings.seed -= count;
    memset(out, 0, count * sizeof(float));
    return TG_OK;
}

// Gives the words of its table, over and over.
static tg_status table_words(job *self, void *out, size_t count) {
    if (!self->table) {
        return TG_ERROR_NULL;
    }
    for (uint32_t *word = out; count > 0; count--) {
        *word++ = self->table[self->settings.stream++ % self->table_words];
    }
    return TG_OK;
}

const job_method bench_methods[] = {
    {.name = "costly", .format = JOB_F32, .fill = costly},
    {.name = "failing", .format = JOB_F32, .fill = failing},
    {.name = "table-words", .format = JOB_F32, .fill = table_words},
    {.name = NULL},
};
