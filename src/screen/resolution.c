#include "screen/resolution.h"

#include <math.h>

#include "math/sort.h"

enum {
    PROBES = 128,
    FEWEST_FOR_MULTIPLE = 5, /* fewer values often share a factor by chance */
    FEWEST_GAPS = 8,
    LONGEST_GAP = 8 /* in steps; across longer gaps, the error in a trial step adds up */
};

static const double ON_GRID_SHARE = 0.9; /* a few edited or interpolated values do not count */
static const double MOST_STEPS = 1e12;   /* beyond this, a double's own rounding hides a grid */
static const double NOISE = 1e-14;       /* relative error after a few sums and products */
static const double WOBBLE = 0.12;       /* of a step, in a grid that was rounded again */
static const double CLOSE_FIT = 1e-4;

static int64_t common_divisor(int64_t a, int64_t b) {
    while (b) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* The coarsest power of ten that the values are written in, times any factor that they share. */
static double decimal_step(const double *levels, int count) {
    int probes = MIN(count, PROBES);
    double size = MAX(fabs(levels[count / 20]), fabs(levels[count - 1 - count / 20]));
    for (int decimals = 0; decimals < 300; decimals++) {
        double scale = pow(10, decimals);
        if (size * scale > MOST_STEPS)
            break;
        int on_grid = 0;
        int64_t divisor = 0;
        double previous = 0;
        for (int k = 0; k < probes; k++) {
            double steps = levels[(int64_t)k * count / probes] * scale, whole = rint(steps);
            if (fabs(steps) > MOST_STEPS || fabs(steps - whole) > NOISE * size * scale)
                continue;
            if (on_grid++)
                divisor = common_divisor(divisor, (int64_t)(whole - previous));
            previous = whole;
        }
        if (on_grid < ON_GRID_SHARE * probes)
            continue;
        /* Probes at even intervals of a full grid share a factor that neighbours do not. */
        for (int i = count / 2; i < MIN(count - 1, count / 2 + PROBES) && probes < count; i++) {
            double gap = (levels[i + 1] - levels[i]) * scale;
            if (gap < MOST_STEPS && fabs(gap - rint(gap)) <= 2 * NOISE * size * scale)
                divisor = common_divisor(divisor, llrint(gap));
        }
        return (count >= FEWEST_FOR_MULTIPLE && divisor ? (double)divisor : 1) / scale;
    }
    return 0;
}

/* A grid of any step and origin, as left by a converter or a change of units. It shows where the
 * values are dense enough for the small gaps to be whole multiples of the smallest. */
static double lattice_step(const double *levels, int count) {
    double gaps[PROBES], scratch[PROBES];
    int gap_count = 0, probes = MIN(count - 1, PROBES);
    for (int k = 0; k < probes; k++) {
        const double *at = levels + (int64_t)k * (count - 1) / probes;
        if (at[1] - at[0] > NOISE * fabs(at[0]))
            gaps[gap_count++] = at[1] - at[0];
    }
    if (gap_count < 2)
        return 0;
    bool sparse = gap_count < FEWEST_GAPS; /* then all must fit, and closely */
    sort_doubles(gaps, gap_count, scratch);
    double step = gaps[gap_count / 16], length = 0, steps = 0;
    int tried = 0, on_grid = 0;
    for (; tried < gap_count && gaps[tried] < (LONGEST_GAP + 0.5) * step; tried++) {
        double whole = rint(gaps[tried] / step);
        if (whole == 0 || fabs(gaps[tried] / step - whole) > (sparse ? CLOSE_FIT : WOBBLE))
            continue;
        on_grid++;
        length += gaps[tried];
        steps += whole;
        step = length / steps;
    }
    return on_grid >= MIN(gap_count, FEWEST_GAPS) && on_grid >= ON_GRID_SHARE * tried ? step : 0;
}

double resolution_of(const double *levels, int count) {
    if (count < 2)
        return 0;
    double decimal = decimal_step(levels, count), lattice = lattice_step(levels, count);
    return lattice > (1 + WOBBLE) * decimal ? lattice : decimal;
}
