// The tables. `make tables` writes the tg_*_data.c files from host/tinygauss/tables.
#ifndef TG_DATA_H
#define TG_DATA_H

#include "tg_fixed.h"
#include "tinygauss.h"

// The factor that jumps 2^93 steps: one generator's share of the period.
extern const tg_mwc tg_jump;

#define TG_SLOTS 512u

// Half-widths of the Ziggurat's layers in Q29, rising and odd. The first few slots hold 0.
extern TG_HOT_TABLE int32_t tg_layer_widths[TG_SLOTS];

// Walker's alias table over the edges: a 23-bit threshold, then a 9-bit alias. Edge i is the
// overhang between widths i and i + 1; the last is the tail.
extern const uint32_t tg_edge_aliases[TG_SLOTS];

// One over the widest layer's half-width, in Q33.
extern const uint32_t tg_tail_rate_inverse;

// 1/k! for k = 11 down to 2, in Q32.
extern const uint32_t tg_inverse_factorials[10];

// -log2(1 - f/2) in Q26, on 32 segments of 0 <= f < 1.
extern const tg_cubic tg_log_segments[32];

// 256 points round a circle of radius sqrt(2 ln 2), in Q30.
typedef struct {
    int32_t x, y;
} tg_point;
extern const tg_point tg_circle[256];

// The normal quantile in Q28, on 8 segments of each octave of the lower tail's probability.
extern TG_HOT_TABLE tg_cubic tg_quantile_segments[256];

#endif
