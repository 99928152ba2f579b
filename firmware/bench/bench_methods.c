#include "bench_methods.h"

const job_method bench_methods[] = {
    {"tg_normal", JOB_F32, fill_one_by_one},
    {"textbook-box-muller", JOB_F32, fill_textbook_box_muller},
    {"textbook-polar", JOB_F32, fill_textbook_polar},
    {"moro", JOB_F32, fill_moro},
#ifdef WITH_PEERS
    {"marsaglia-tsang-shr3", JOB_F32, fill_marsaglia_tsang_shr3},
    {"marsaglia-tsang", JOB_F32, fill_marsaglia_tsang},
    {"libstdc++", JOB_F32, fill_libstdcxx},
    {"boost", JOB_F32, fill_boost},
    {"numpy", JOB_F32, fill_numpy},
#endif
    {NULL, JOB_F32, NULL},
};
