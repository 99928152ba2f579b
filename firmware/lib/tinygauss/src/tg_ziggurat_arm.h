// The Ziggurat's fast path on cores with the DSP extension. Compilers spill this loop, which holds
// 13 values in registers, so it is assembly. It makes a block of samples with no branch.
//
// A layer's width is odd and an edge's is 0. Each sample copies that bit to the top of `control`,
// above a count of the blocks left. Adding 0xff to the count then carries out of the word only if
// every bit is set and a block remains. Otherwise C takes over and fills in the edges.
#ifndef TG_ZIGGURAT_ARM_H
#define TG_ZIGGURAT_ARM_H

#include "tg_ziggurat.h"

#ifdef TG_ARM_DSP

// An unrolled loop can pass the 4,095 characters that C99 promises a string.
#pragma GCC diagnostic ignored "-Woverlength-strings"

// Opcodes are all 32 bits wide, since a run of unaligned ones costs a cycle.
// clang-format off
#define TG_STEP(digit, word)                                                                       \
    "umaal %[" #digit "], %[carry], %[" #digit "], r7\n"                                           \
    "eor.w " #word ", %[" #digit "], %[carry]\n"
#define TG_SLOT(r, word) "ubfx " #r ", " #word ", #0, #9\n"
#define TG_WIDTH(r) "ldr.w " #r ", [%[widths], " #r ", lsl #2]\n"
// Turns the width in r into the block's sample i, in Q28.
#define TG_PLACE(r, word, i)                                                                       \
    "bfi %[control], " #r ", #31 - (" #i "), #1\n"                                                 \
    "smmulr " #r ", " #r ", " #word "\n"

// The newest word passes from sample to sample in r0. The multiplier borrows r7, which may be the
// frame pointer and so cannot be asked for.
#define TG_LOOP(block, store)                                                                      \
    "str r7, [sp, #-4]!\n movw r7, %[low]\n movt r7, %[high]\n"                                    \
    "eor.w r0, %[z], %[carry]\n .balign 4\n 0:\n" block                                            \
    "adds.w %[control], %[control], %[step]\n" store "bcs.w 0b\n pop {r7}\n"
#define TG_LOOP_OUTPUTS                                                                            \
    [x] "+r"(x), [y] "+r"(y), [z] "+r"(z), [carry] "+r"(carry), [out] "+r"(cursor),                \
    [control] "+r"(control)
#define TG_LOOP_INPUTS(size)                                                                       \
    [widths] "r"(widths), [step] "n"(TG_COUNT_STEP(size)),                                         \
    [low] "n"(TG_UMAAL_FACTOR & 0xffff), [high] "n"(TG_UMAAL_FACTOR >> 16)
#define TG_LOOP_CLOBBERS "r0", "r1", "r2", "cc", "memory"

// Three samples that leave through core registers a, b and a again. Each is stored right after the
// next one's load, where a store is free; convert(r, spare) may then use that register.
#define TG_ONE(r, last, digit, i, store_last, convert)                                             \
    TG_SLOT(r, r0) TG_STEP(digit, r0) TG_WIDTH(r) store_last(#last)                                \
    TG_PLACE(r, r0, i) convert(#r, #last)
#define TG_CORE_THREE(a, b, i, store_last, convert, store)                                         \
    TG_ONE(a, b, x, i, store_last, convert) TG_ONE(b, a, y, (i) + 1, store, convert)               \
    TG_ONE(a, b, z, (i) + 2, store, convert)
#define TG_NO_STORE(r)
#define TG_STORE_WORD(r) "str " r ", [%[out]], #4\n"
#define TG_CORE_SHORT(convert, store)                                                              \
    TG_CORE_THREE(r1, r2, 0, TG_NO_STORE, convert, store) store("r1")
#define TG_CORE_TWELVE(convert, store)                                                             \
    TG_CORE_THREE(r1, r2, 0, TG_NO_STORE, convert, store)                                          \
    TG_CORE_THREE(r2, r1, 3, store, convert, store)                                                \
    TG_CORE_THREE(r1, r2, 6, store, convert, store)                                                \
    TG_CORE_THREE(r2, r1, 9, store, convert, store) store("r2")

// Three samples that leave through the FPU's registers i, j and k. Their loads run back to back.
// It also needs r3 and r12.
#define TG_FPU_THREE(i, j, k, convert)                                                             \
    TG_SLOT(r1, r0) TG_STEP(x, r0) TG_SLOT(r2, r0) TG_STEP(y, r12) TG_SLOT(r3, r12)                \
    TG_WIDTH(r1) TG_WIDTH(r2) TG_WIDTH(r3)                                                         \
    TG_PLACE(r1, r0, i) TG_PLACE(r2, r12, j) TG_STEP(z, r0) TG_PLACE(r3, r0, k)                    \
    "vmov s" #i ", s" #j ", r1, r2\n vmov s" #k ", r3\n" convert("s" #i, "s" #j, "s" #k)
#define TG_TO_FLOAT(s)    "vcvt.f32.s32 " s ", " s ", #28\n"
#define TG_TIMES_SIGMA(s) "vmul.f32 " s ", " s ", %[sigma]\n"
#define TG_EACH(operation, a, b, c) operation(a) operation(b) operation(c)
#define TG_FPU_LOOP(block, registers, ...)                                                         \
    __asm__ volatile(TG_LOOP(block, "vstmia %[out]!, {" registers "}\n")                           \
                     : TG_LOOP_OUTPUTS : __VA_ARGS__                                               \
                     : TG_LOOP_CLOBBERS, "r3", "r12", "s0", "s1", "s2", "s3", "s4", "s5", "s6",    \
                       "s7", "s8", "s9", "s10", "s11", "s12", "s13", "s14")
// clang-format on

#define TG_COUNT_STEP(size) (UINT32_C(0xff) << (24 - (size)))

// Runs `loop`, an asm statement, over blocks of `size` until `end` is near or a block has edges.
// Bit d of `edges` is then set if out[-1 - d] is one.
//
// The count keeps its low 8 bits only, so a long fill comes back for more.
// Naming the registers spares the allocator a puzzle that it can fail. Some platforms reserve r9.
#define TG_RUN_BLOCKS(size, loop, edges)                                                           \
    do {                                                                                           \
        const uint32_t further = bytes_left / ((size) * sizeof *out) - 1;                          \
        const uint32_t count = further << (24 - (size));                                           \
        register uint32_t x __asm__("r4") = layers.x, y __asm__("r5") = layers.y;                  \
        register uint32_t z __asm__("r6") = layers.z, carry __asm__("r8") = layers.carry;          \
        register uint32_t control __asm__("r10") = count;                                          \
        register void *cursor __asm__("r11") = out;                                                \
        register const int32_t *widths __asm__("lr") = tg_layer_widths;                            \
        loop;                                                                                      \
        layers = (tg_mwc){x, y, z, carry};                                                         \
        out = cursor;                                                                              \
        (edges) = TG_RARELY(control != UINT32_MAX << (24 - (size)))                                \
                      ? ~(control - TG_COUNT_STEP(size)) >> (32 - (size))                          \
                      : 0;                                                                         \
    } while (0)

// Fills all but the last two samples at most: with `long_loop` while its block fits, then by
// threes. Edges are filled in earliest first, as TG_FILL_SINGLY would have.
#define TG_FILL_BLOCKS(size, long_loop, short_loop, convert)                                       \
    for (;;) {                                                                                     \
        const size_t bytes_left = (size_t)((const char *)end - (const char *)out);                 \
        uint32_t edges;                                                                            \
        if (!TG_RARELY(bytes_left < (size) * sizeof *out)) {                                       \
            TG_RUN_BLOCKS(size, long_loop, edges);                                                 \
        } else if (bytes_left >= 3 * sizeof *out) {                                                \
            TG_RUN_BLOCKS(3, short_loop, edges);                                                   \
        } else {                                                                                   \
            break;                                                                                 \
        }                                                                                          \
        while (TG_RARELY(edges != 0)) {                                                            \
            const int32_t z = tg_draw_edge(&rng->uniform);                                         \
            const int back = 32 - __builtin_clz(edges);                                            \
            out[-back] = convert(z, TG_EDGE_BITS, mean, sigma);                                    \
            edges ^= UINT32_C(1) << (back - 1);                                                    \
        }                                                                                          \
    }

#endif

#endif
