#include "model/learn/widths.h"

#include <string.h>

#include "math/tails.h"
#include "model/learn/empirical_null.h"

/* Among squared errors, a gap is this factor beyond the 99% point of those before it, and lies
 * beyond three standard deviations, so that coarse rounding makes none. */
static const double GAP_FACTOR = 2.5, LEAST_GAP = 9;
/* Bounds on a squared width: as measured, and as a multiple of that once extended. */
static const double LEAST_WIDTH = 0.64, MOST_EXTENSION = 10;

/* A float's leading bits are its logarithm, here in 16 steps to each doubling. The bins
 * span 2^-32 to 2^32. */
enum { STEP_BITS = 19, BINS = 1024, FIRST_STEP = (127 - 32) * 16, SIDE = BINS + 1 };

typedef struct {
    int below[SIDE]; /* the values in earlier bins */
} Histogram;

static int bin_of(float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    int16_t bin = (int16_t)(((bits & INT32_MAX) >> STEP_BITS) - FIRST_STEP);
    return CLAMP(bin, 0, BINS - 1);
}

static double bin_start(int bin) {
    uint32_t bits = (uint32_t)(FIRST_STEP + bin) << STEP_BITS;
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Counts the squares of up to FIT_CHUNK points from `first`. A cell that is missing or barred goes
 * in the place that no bin has. */
static void tally_chunk(const Fit *fit, int j, int first, bool complete, int tallies[2 * SIDE]) {
    const float *squares = cell_table_at(fit->measured.squares, (size_t)first, (size_t)j);
    const double *z = points_column(&fit->points, j) + first;
    const bool *barred = fit->barred + first;
    int count = MIN(FIT_CHUNK, fit->points.count - first);
    int16_t places[FIT_CHUNK];
    for (int i = 0; i < count; i++) /* apart from the counting, so that it is vectorised */
        places[i] = (int16_t)((bin_of(squares[i]) + 1 + (squares[i] < 0) * SIDE) * !barred[i]);
    for (int i = 0; !complete && i < count; i++)
        places[i] = (int16_t)(places[i] * !is_absent(z[i]));
    for (int i = 0; i < count; i++)
        tallies[places[i]]++;
}

/* Of the squares of the cells that are present, on each side. An error on one side counts as 0 on
 * the other. Returns their count. */
static int fill_histograms(const Fit *fit, int j, bool complete, Histogram sides[2]) {
    int tallies[2 * SIDE] = {0};
    for (int first = 0; first < fit->points.count; first += FIT_CHUNK)
        tally_chunk(fit, j, first, complete, tallies);
    int count = fit->points.count - tallies[0];
    tallies[0] = 0;
    memcpy(sides, tallies, sizeof tallies);
    for (Histogram *side = sides; side < sides + 2; side++) {
        for (int bin = 1, sum = 0; bin <= BINS; bin++)
            side->below[bin] = sum += side->below[bin];
        for (int bin = 1, others = count - side->below[BINS]; bin <= BINS; bin++)
            side->below[bin] += others;
    }
    return count;
}

static double histogram_value(const Histogram *histogram, double rank) {
    int bin = 0;
    for (int step = BINS / 2; step > 0; step /= 2)
        bin += histogram->below[bin + step] <= rank ? step : 0;
    double part =
        (rank - histogram->below[bin]) / (histogram->below[bin + 1] - histogram->below[bin]);
    return bin_start(bin) + part * (bin_start(bin + 1) - bin_start(bin));
}

/* The errors before the first gap. A fault in a few percent of the rows would otherwise set the
 * width that it is judged by. */
static int count_before_gap(const Histogram *histogram, int count, double clean_share) {
    int bulk = 0;
    for (int admitted = (int)ceil(clean_share * count); admitted > bulk;) {
        bulk = admitted;
        double reach = fmax(GAP_FACTOR * histogram_value(histogram, 0.99 * bulk), LEAST_GAP);
        admitted = histogram->below[bin_of((float)reach) + 1];
    }
    return bulk;
}

static double square_at(const Histogram *histogram, int count, double quantile) {
    double deviate = normal_deviate(log1p(-quantile));
    return histogram_value(histogram, quantile * count) / (deviate * deviate);
}

/* The variance of a normal error that is as wide at the rule's quantile. A tail that
 * widens over the tenfold before that quantile is taken to widen as much again. */
static double squared_width(const Fit *fit, const Histogram *side, int count) {
    if (fit->rule.stops_at_gaps)
        count = count_before_gap(side, count, fit->rule.clean_share);
    double quantile = count > 0 ? supported_quantile((1 + fit->rule.width_quantile) / 2, count) : 0;
    if (quantile < LOWEST_QUANTILE)
        return 1;
    double width = square_at(side, count, quantile);
    double nearer = square_at(side, count, fmax(1 - 10 * (1 - quantile), 0.75));
    double extension = fit->rule.extends_cells ? CLAMP(width / nearer, 1, MOST_EXTENSION) : 1;
    return fmax(width * extension, LEAST_WIDTH);
}

typedef struct {
    const Fit *fit;
    bool complete; /* no point has a missing cell */
} Weighing;

static void weigh_cell(void *context, int worker, int64_t j) {
    (void)worker;
    const Weighing *weighing = context;
    const Fit *fit = weighing->fit;
    float *weights = fit->mixture.weights + 2 * j;
    if (weights[0] == 0)
        return;
    Histogram sides[2];
    int count = fill_histograms(fit, (int)j, weighing->complete, sides);
    for (int side = 0; side < 2; side++)
        weights[side] = (float)(1 / squared_width(fit, &sides[side], count));
}

void fit_weigh_cells(Fit *fit) {
    job_share(&fit->job, fit->mixture.dims, weigh_cell,
              &(Weighing){fit, points_are_complete(&fit->points)});
}
