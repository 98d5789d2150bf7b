#include "base/options.h"

#include <math.h>

Options options_default(void) {
    return (Options){.skip = NONE,
                     .gap_multiplier = 3,
                     .gap_quantile = 0.75,
                     .event_gap = NAN,
                     .memory = (size_t)512 << 20};
}
