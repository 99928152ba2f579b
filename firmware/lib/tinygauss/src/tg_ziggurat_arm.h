// The Ziggurat's fast path on cores with the DSP extension, twelve samples at a time. Compilers
// spill this loop, which holds 13 values in registers and makes no call.
//
// `control` counts the samples left, above bit 12. A sample that draws an edge sets its bit among
// the low 12, and the sign bit, which ends the loop after that block. C then fills the edge in.
#ifndef TG_ZIGGURAT_ARM_H
#define TG_ZIGGURAT_ARM_H

#include "tg_ziggurat.h"

// Without optimisation, compilers have too few registers to offer.
#if defined(TG_ARM_DSP) && defined(__OPTIMIZE__)

#define TG_BLOCK 12
#define TG_LONGEST_RUN 0x40000

// Opcodes are 32 bits wide, or 16 in pairs: a run of unaligned ones costs a cycle.
// clang-format off
#define TG_STEP(digit, word)                                                                       \
    "umaal %[" #digit "], %[carry], %[" #digit "], %[multiplier]\n"                                \
    "eor.w %[" #word "], %[" #digit "], %[carry]\n"
#define TG_SLOT(r, word)  "ubfx %[" #r "], %[" #word "], #0, #9\n"
#define TG_WIDTH(r)       "ldr.w %[" #r "], [%[widths], %[" #r "], lsl #2]\n"
#define TG_PLACE(r, word) "smmulr %[" #r "], %[" #r "], %[" #word "]\n"

// Widths are odd, so one TST finds a zero in either of two. `i` is the group's first sample.
#define TG_IF_EDGE(i)     "beq.w 1" #i "1f\n 1" #i "2:\n"
#define TG_MARK(r, i)     "cmp %[" #r "], #0\n it eq\n orreq %[control], %[control], #1 << (" #i ")\n"
#define TG_ON_EDGE(i, marks)                                                                       \
    "1" #i "1:\n" marks "orr %[control], %[control], #1 << 31\n b 1" #i "2b\n"

// Leave samples in Q28 in a, b (and c). Word v passes from one group to the next.
#define TG_DRAW_TWO(i, older, newer)                                                               \
    TG_SLOT(a, v) TG_STEP(older, v) TG_SLOT(b, v) TG_WIDTH(a) TG_WIDTH(b)                          \
    "tst.w %[a], %[b]\n" TG_IF_EDGE(i)                                                             \
    TG_PLACE(a, v) TG_STEP(newer, v) TG_PLACE(b, v)
#define TG_DRAW_THREE(i)                                                                           \
    TG_SLOT(a, v) TG_STEP(x, v) TG_SLOT(b, v) TG_STEP(y, w) TG_SLOT(c, w)                          \
    TG_WIDTH(a) TG_WIDTH(b) TG_WIDTH(c)                                                            \
    "tst %[a], %[b]\n it ne\n tstne.w %[c], %[c]\n" TG_IF_EDGE(i)                                  \
    TG_PLACE(a, v) TG_PLACE(b, w) TG_STEP(z, v) TG_PLACE(c, v)
#define TG_MARK_TWO(i)   TG_ON_EDGE(i, TG_MARK(a, i) TG_MARK(b, i + 1))
#define TG_MARK_THREE(i) TG_ON_EDGE(i, TG_MARK(a, i) TG_MARK(b, i + 1) TG_MARK(c, i + 2))

#define TG_LOOP(block, store, marks)                                                               \
    "eor %[v], %[z], %[carry]\n .balign 4\n 0:\n" block                                            \
    "subs.w %[control], %[control], #12 << 12\n" store "bge 0b\n b 9f\n" marks "9:\n"

// Samples that leave through core registers: emit(r) converts one and stores it.
#define TG_TWO(i, older, newer, emit) TG_DRAW_TWO(i, older, newer) emit(a) emit(b)
#define TG_INTEGER_LOOP(emit)                                                                      \
    TG_LOOP(TG_TWO(0, x, y, emit) TG_TWO(2, z, x, emit) TG_TWO(4, y, z, emit)                      \
            TG_TWO(6, x, y, emit) TG_TWO(8, z, x, emit) TG_TWO(10, y, z, emit), "",                \
            TG_MARK_TWO(0) TG_MARK_TWO(2) TG_MARK_TWO(4)                                           \
            TG_MARK_TWO(6) TG_MARK_TWO(8) TG_MARK_TWO(10))

// Samples that leave through s0 to s11: each(op, i, j, k) applies an operation to three of them,
// so that no instruction waits for the one before.
#define TG_EACH(op, i, j, k) op("s" #i) op("s" #j) op("s" #k)
#define TG_THREE(i, j, k, convert)                                                                 \
    TG_DRAW_THREE(i) "vmov s" #i ", s" #j ", %[a], %[b]\n vmov s" #k ", %[c]\n" convert(i, j, k)
#define TG_FLOAT_LOOP(convert)                                                                     \
    TG_LOOP(TG_THREE(0, 1, 2, convert) TG_THREE(3, 4, 5, convert)                                  \
            TG_THREE(6, 7, 8, convert) TG_THREE(9, 10, 11, convert),                               \
            "vstmia %[cursor]!, {s0-s11}\n",                                                       \
            TG_MARK_THREE(0) TG_MARK_THREE(3) TG_MARK_THREE(6) TG_MARK_THREE(9))
#define TG_FLOAT_CLOBBERS "s0", "s1", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11"

// The operands that all loops share. The caller declares the scratch words a, b and v.
#define TG_LOOP_OUTPUTS(layers, out)                                                               \
    [x] "+r"((layers).x), [y] "+r"((layers).y), [z] "+r"((layers).z),                              \
    [carry] "+r"((layers).carry), [cursor] "+r"(out), [control] "+r"(control),                     \
    [a] "=&l"(a), [b] "=&l"(b), [v] "=&r"(v)
#define TG_LOOP_INPUTS [multiplier] "r"(TG_MWC_MULTIPLIER - 1), [widths] "r"(tg_layer_widths)
// clang-format on

// Fills whole blocks with `loop`, an asm statement, and their edges as TG_FILL_SINGLY would.
#define TG_FILL_BLOCKS(rng, out, end, loop, convert, mean, sigma)                                  \
    while ((end) - (out) >= TG_BLOCK) {                                                            \
        const ptrdiff_t run = (end) - (out) < TG_LONGEST_RUN ? (end) - (out) : TG_LONGEST_RUN;     \
        uint32_t control = (uint32_t)(run - TG_BLOCK) << TG_BLOCK, a, b, v;                        \
        loop;                                                                                      \
        for (control %= 1u << TG_BLOCK; control != 0; control &= control - 1) {                    \
            (out)[__builtin_ctz(control) - TG_BLOCK] =                                             \
                convert(tg_draw_edge(&(rng)->uniform), TG_EDGE_BITS, mean, sigma);                 \
        }                                                                                          \
    }

#else
#define TG_FILL_BLOCKS(rng, out, end, loop, convert, mean, sigma)
#endif

#endif
