#include "kernels/screen.h"

#include <math.h>

#include "base/common.h"
#include "kernels/isa/vector.h"

/* Masks are -1 where they hold, so subtracting them counts. */
static int sum_lanes(Mask counts) {
    int64_t sum = 0;
    for (int lane = 0; lane < LANES; lane++)
        sum += counts[lane];
    return (int)sum;
}

static void widen(Extent *extent, double value) {
    extent->min = MIN(value, extent->min);
    extent->max = MAX(value, extent->max);
    extent->missing += isnan(value) != 0;
}

static Extent extent_of(const double *x, int count) {
    Vector low = vector_of(INFINITY), high = -low;
    Mask present = {0}, repeats = {0};
    int i = 0;
    for (; i + LANES < count; i += LANES) {
        Vector values = vector_load(x + i);
        low = vector_select(values < low, values, low);
        high = vector_select(values > high, values, high);
        present -= values <= INFINITY;
        repeats -= values == vector_load(x + i + 1);
    }
    Extent extent = {INFINITY, -INFINITY, i - sum_lanes(present), sum_lanes(repeats)};
    for (int lane = 0; lane < LANES; lane++) {
        extent.min = MIN(low[lane], extent.min);
        extent.max = MAX(high[lane], extent.max);
    }
    for (; i < count; i++) {
        widen(&extent, x[i]);
        extent.repeats += i + 1 < count && x[i] == x[i + 1];
    }
    return extent;
}

static int count_within(const double *x, int count, double low, double high) {
    Mask counts = {0};
    int i = 0;
    for (; i + LANES <= count; i += LANES) {
        Vector values = vector_load(x + i);
        counts -= (values >= low) & (values <= high);
    }
    int within = sum_lanes(counts);
    for (; i < count; i++)
        within += x[i] >= low && x[i] <= high;
    return within;
}

const ScreenKernels KERNELS_HERE(screen_kernels) = {extent_of, count_within};
