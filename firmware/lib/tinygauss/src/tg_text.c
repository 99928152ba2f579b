#include "tinygauss.h"

const char *tg_status_text(tg_status status) {
    switch (status) {
    case TG_OK:
        return "no error";
    case TG_ERROR_NULL:
        return "a pointer is null";
    case TG_ERROR_MEAN:
        return "the mean is not finite";
    case TG_ERROR_SIGMA:
        return "sigma is negative, not finite or too large";
    }
    return "unknown status";
}

const char *tg_version(void) {
    return TG_VERSION;
}
