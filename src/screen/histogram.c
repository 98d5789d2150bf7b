#include "screen/histogram.h"

#include <math.h>

#include "math/sort.h"

enum { FEWEST_BINS = 8 };

static const double TAIL_SHARE = 0.01;
static const double TAIL_ROOM = 0.5; /* of the width of the rest */

/* The sampled values below `bound` that are not outlying. */
static int64_t ordinary_below(const ColumnScreen *column, const Profile *profile, double bound) {
    int64_t count = sorted_count_below(profile->sorted, profile->count, bound);
    for (int i = 0; column->outliers && i <= column->cut_count; i++) {
        const Group *group = &column->groups[i];
        if (group->outlying && group->min < bound)
            count -= sorted_count_below(profile->sorted, profile->count,
                                        MIN(bound, nextafter(group->max, INFINITY))) -
                     sorted_count_below(profile->sorted, profile->count, group->min);
    }
    return count;
}

static Interval bulk_of(const ColumnScreen *column, const Profile *profile) {
    const double *x = profile->sorted;
    int first = 0, last = profile->count - 1;
    while (first < last && screen_is_outlier(column, x[first]))
        first++;
    while (first < last && screen_is_outlier(column, x[last]))
        last--;
    int tail = (int)(TAIL_SHARE * (last - first));
    double low = x[first + tail], high = x[last - tail];
    double room = high > low ? TAIL_ROOM * (high - low) : INFINITY;
    return (Interval){MAX(x[first], low - room), MIN(x[last], high + room)};
}

/* Bins hold whole numbers of the column's steps, or they would show a comb. */
static Histogram lay_out_bins(Interval bulk, const Profile *profile) {
    int most = CLAMP((int)(2 * sqrt(profile->count)), FEWEST_BINS, MOST_BINS);
    double range = bulk.high - bulk.low, step = profile->step;
    if (!(range > 0 && isfinite(range))) {
        double width = step > 0 ? step : MAX(1, fabs(bulk.low) * 1e-6);
        return (Histogram){.low = bulk.low - width / 2, .width = width, .bin_count = 1};
    }
    double width = range / (most - 2), low = bulk.low - width / 2;
    if (step > 0) {
        double on_grid = profile->sorted[profile->count / 2];
        width = ceil(width / step) * step;
        low = on_grid + (rint((bulk.low - on_grid) / step) - 0.5) * step;
    }
    return (Histogram){
        .low = low, .width = width, .bin_count = (int)fmin((bulk.high - low) / width + 1, most)};
}

Histogram histogram_of(const ColumnScreen *column, const Profile *profile) {
    int64_t sampled = ordinary_below(column, profile, INFINITY), total = 0;
    if (sampled == 0)
        return (Histogram){0};
    for (int i = 0; i <= column->cut_count; i++)
        total += column->groups[i].outlying ? 0 : column->groups[i].count;

    Histogram histogram = lay_out_bins(bulk_of(column, profile), profile);
    histogram.estimated = sampled != total;
    double scale = (double)total / (double)sampled;
    int64_t before = 0;
    for (int edge = 0; edge <= histogram.bin_count; edge++) {
        double bound = histogram.low + edge * histogram.width;
        int64_t below = llrint(scale * (double)ordinary_below(column, profile, bound));
        *(edge ? &histogram.counts[edge - 1] : &histogram.below) = below - before;
        before = below;
    }
    histogram.above = total - before;
    return histogram;
}
