#include "model/robust/margins.h"

#include <string.h>

#include "math/sort.h"
#include "math/spread.h"

enum { FEWEST_TO_BEND = 100, FEWEST_DEPARTURES = 2 };

/* In a column with no rounding: a hundred-thousandth of its spread, squared. */
static const double LEAST_FLOOR = 1e-10;
/* A value this common can fill the core's other rows out of a fit, leaving it no variance. */
static const double TIED_SHARE = 0.35;
/* Rarer departures from such a value are faults rather than the column's habit. */
static const double HABIT_SHARE = 0.003;
/* The log of how much longer one side is than the other, between the outer deciles. A lognormal
 * column with a quarter's spread has this, and less is harmless. */
static const double CLEAR_SKEW = 0.3, SKEW_DOUBT = 3;

typedef struct {
    int first, count;
} Run;

static Run longest_tie(const double *sorted, int count) {
    Run longest = {0};
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && sorted[end] == sorted[first])
            end++;
        if (end - first > longest.count)
            longest = (Run){first, end - first};
    }
    return longest;
}

/* How far a flag, a set-point or a mostly-zero sensor goes when it leaves its usual value. */
static double usual_departure(const double *sorted, int count, Run tie) {
    int departures = count - tie.count;
    if (departures < MAX(FEWEST_DEPARTURES, HABIT_SHARE * count))
        return 0;
    return sorted_reach(sorted, count, sorted[tie.first], count - CEIL_DIV(departures - 1, 10));
}

static Bend propose_bend(const double *sorted, int count) {
    double low = sorted_quantile(sorted, count, 0.1), high = sorted_quantile(sorted, count, 0.9);
    double median = sorted_quantile(sorted, count, 0.5);
    if (count < FEWEST_TO_BEND || low == median || high == median)
        return (Bend){0};
    double skew = fabs(log((high - median) / (median - low)));
    return skew > CLEAR_SKEW + SKEW_DOUBT / sqrt(count) ? bend_through(low, median, high)
                                                        : (Bend){0};
}

static int sort_present(const double *z, int count, double *sorted, double *scratch) {
    int present = 0;
    for (int i = 0; i < count; i++) {
        sorted[present] = z[i];
        present += !is_absent(z[i]);
    }
    sort_doubles(sorted, present, scratch);
    return present;
}

void margins_measure(const Points *points, const double *steps, Local *local, Bend *bends,
                     double *scratch) {
    Gaussian *gaussian = &local->gaussian;
    double *sorted = scratch + points->count;

    for (int j = 0; j < points->dims; j++) {
        int count = sort_present(points_column(points, j), points->count, sorted, scratch);
        double step = steps[j], median = 0, spread = 1;

        if (count > 0) {
            Run tie = longest_tie(sorted, count);
            median = sorted_quantile(sorted, count, 0.5);
            spread = sorted_spread(sorted, count, median);
            if (tie.count > TIED_SHARE * count)
                step = fmax(step, usual_departure(sorted, count, tie));
            else if (bends)
                bends[j] = propose_bend(sorted, count);
        }
        /* Rounding to a step adds a twelfth of its square (Sheppard), so less means nothing. */
        local->floors[j] = step * step / 12 + LEAST_FLOOR;
        double *row = memset(gaussian_covariance_row(gaussian, j), 0, (size_t)j * sizeof *row);
        row[j] = spread * spread + local->floors[j];
        gaussian->mean[j] = median;
    }
}
