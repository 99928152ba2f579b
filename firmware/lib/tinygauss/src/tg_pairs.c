#include "tg_pairs.h"

#include "tg_float.h"
#include "tg_mwc.h"

tg_status tg_fill_in_pairs(tg_rng *rng, float *out, size_t n, float mean, float sigma,
                           tg_pair_filler *fill) {
    const tg_status status = tg_check_f32(rng, out, mean, sigma);
    if (status != TG_OK) {
        return status;
    }
    tg_ensure_uniform_runs(rng);
    if (n > 0 && tg_has_spare(rng)) {
        *out++ = tg_scale(rng->spare, mean, sigma);
        rng->spare = 0.0f;
        rng->has_spare = 0;
        n--;
    }
    if (n > 1) {
        fill(&rng->uniform, out, out + (n - n % 2), mean, sigma);
    }
    if (n % 2 != 0) {
        // The spare is stored unscaled, because the next call may have another mean and sigma. So
        // this pair is drawn with sigma 1 and mean -0: adding -0 changes no float.
        float pair[2];
        fill(&rng->uniform, pair, pair + 2, tg_rounded(tg_bits_float(TG_FLOAT_SIGN)), 1.0f);
        out[n - 1] = tg_scale(pair[0], mean, sigma);
        rng->spare = pair[1];
        rng->has_spare = 1;
    }
    return TG_OK;
}
