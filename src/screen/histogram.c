#include "screen/histogram.h"

#include <math.h>

#include "math/sort.h"

enum { FEWEST_BINS = 8 };

static const double TAIL_SHARE = 0.01;
static const double TAIL_ROOM = 0.5; /* of the width of the rest */

/* Turns the ranks of some edges in the sample into counts of the values below them that are not
 * outlying. */
static void discount_outliers(const ColumnScreen *column, const Profile *profile, int64_t *ranks,
                              int count) {
    for (int i = column->cut_count; i >= 0; i--) {
        const Group *group = &column->groups[i];
        if (!group->outlying)
            continue;
        int64_t first = sorted_count_below(profile->sorted, profile->count, group->min);
        int64_t end = sorted_count_up_to(profile->sorted, profile->count, group->max);
        for (int edge = 0; edge < count; edge++)
            ranks[edge] -= CLAMP(ranks[edge], first, end) - first;
    }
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
    if (profile->count == 0)
        return (Histogram){0};
    Histogram histogram = lay_out_bins(bulk_of(column, profile), profile);
    int bins = histogram.bin_count;
    int64_t below[MOST_BINS + 2] = {0}, total = 0;
    for (int edge = 0; edge <= bins; edge++)
        below[edge] = sorted_count_below(profile->sorted, profile->count,
                                         histogram.low + edge * histogram.width);
    below[bins + 1] = profile->count;
    discount_outliers(column, profile, below, bins + 2);

    for (int i = 0; i <= column->cut_count; i++)
        total += column->groups[i].outlying ? 0 : column->groups[i].count;
    histogram.estimated = below[bins + 1] != total;
    double scale = (double)total / (double)MAX(below[bins + 1], 1);
    for (int edge = 0; edge <= bins; edge++)
        below[edge] = llrint(scale * (double)below[edge]);
    for (int bin = 0; bin < bins; bin++)
        histogram.counts[bin] = below[bin + 1] - below[bin];
    histogram.below = below[0];
    histogram.above = total - below[bins];
    return histogram;
}
