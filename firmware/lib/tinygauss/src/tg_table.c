// Draws samples of a measured profile; tg_table.h explains the method. Each sample takes three
// uniform words and no search, for any table. In the assembly for Arm with an FPU, no branch
// depends on the values drawn.
#include "tg_table.h"

#include "tg_mwc.h"
#include "tg_overlap.h"

#define TABLE_MARK UINT32_C(0x54470001) // "TG" and the format's version
#define TABLE_MOST_PIECES (UINT32_C(1) << 20)

// A knot must be 0, or have a magnitude between these limits. Then no step of tg_table_point
// overflows or gives a subnormal number, so a core that flushes those to zero gives the same bits.
#define TABLE_LEAST_KNOT UINT32_C(0x18800000) // 2^-78
#define TABLE_MOST_KNOT UINT32_C(0x7e000000)  // 2^125

TG_INLINE bool table_has_header(const uint32_t *table) {
    return table[0] == TABLE_MARK && table[1] - 1 < TABLE_MOST_PIECES;
}

// The length in words: the header, pieces + 1 knots, and two slots for each piece.
TG_INLINE uint32_t table_length(const uint32_t *table) {
    return TG_TABLE_HEADER_WORDS + 3 * table[1] + 1;
}

// Returns a positive integer that increases with the knot's value, or 0 if the knot is not valid.
static uint32_t table_knot_rank(uint32_t bits) {
    const uint32_t size = bits & ~TG_FLOAT_SIGN;
    if (bits != 0 && (size < TABLE_LEAST_KNOT || size > TABLE_MOST_KNOT)) {
        return 0;
    }
    return bits == size ? TG_FLOAT_SIGN + size : TG_FLOAT_SIGN - size;
}

tg_status tg_table_check(const uint32_t *table, size_t words) {
    if (!table) {
        return TG_ERROR_NULL;
    }
    if (words < TG_TABLE_HEADER_WORDS || !table_has_header(table) || words != table_length(table)) {
        return TG_ERROR_TABLE;
    }
    tg_table_view view;
    tg_table_open(&view, table);
    uint32_t last_rank = 0;
    for (const uint32_t *knot = view.knots; knot != view.slots; knot++) {
        const uint32_t rank = table_knot_rank(*knot);
        if (rank <= last_rank) {
            return TG_ERROR_TABLE;
        }
        last_rank = rank;
    }
    for (const uint32_t *slot = view.slots; slot != table + words; slot++) {
        if ((*slot & view.alias_mask) >= view.slot_count) {
            return TG_ERROR_TABLE;
        }
    }
    return TG_OK;
}

TG_INLINE void table_draw(tg_table_place *place, const tg_table_view *view, tg_mwc *mwc) {
    const uint32_t triangle = tg_table_triangle(view, tg_mwc_next(mwc));
    const uint32_t a = tg_mwc_next(mwc);
    tg_table_locate(place, view, triangle, a, tg_mwc_next(mwc));
}

// Stores tg_table_point of three places, and returns out + 3. The operations are interleaved, so
// that none has to wait for the FPU's previous result.
TG_INLINE float *table_store_three(float *out, const tg_table_place *a, const tg_table_place *b,
                                   const tg_table_place *c) {
    float x = tg_sub(a->right, a->left);
    float y = tg_sub(b->right, b->left);
    float z = tg_sub(c->right, c->left);
    x = tg_mul(x, a->fraction);
    y = tg_mul(y, b->fraction);
    z = tg_mul(z, c->fraction);
    x = tg_add(x, a->left);
    y = tg_add(y, b->left);
    z = tg_add(z, c->left);
#ifdef TG_ARM_FPU
    register float first __asm__("s13") = x, second __asm__("s14") = y, third __asm__("s15") = z;
    TG_ASM("vstmia %0!, {s13-s15}" : "+r"(out) : "t"(first), "t"(second), "t"(third) : "memory");
    return out;
#else
    out[0] = x;
    out[1] = y;
    out[2] = z;
    return out + 3;
#endif
}

tg_status tg_table_f32(tg_rng *rng, float *out, size_t n, const uint32_t *table) {
    if (TG_RARELY(!rng || !out || !table)) {
        return TG_ERROR_NULL;
    }
    if (TG_RARELY(!table_has_header(table))) {
        return TG_ERROR_TABLE;
    }
    if (tg_overlap(out, n, table, (size_t)table_length(table))) {
        return TG_ERROR_OVERLAP;
    }
    tg_mwc mwc;
    tg_table_view view;
    tg_table_place a, b, c;
    tg_borrow_uniform(&mwc, rng);
    tg_table_open(&view, table);
    for (const float *end = out + (n - n % 3); out != end;) {
        table_draw(&a, &view, &mwc);
        table_draw(&b, &view, &mwc);
        table_draw(&c, &view, &mwc);
        out = table_store_three(out, &a, &b, &c);
    }
    for (n %= 3; n > 0; n--) {
        table_draw(&a, &view, &mwc);
        *out++ = tg_table_point(&a);
    }
    tg_mwc_copy(&rng->uniform, &mwc);
    return TG_OK;
}
