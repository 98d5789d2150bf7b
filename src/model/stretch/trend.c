/* Wear and fouling can fill a whole table, and then there are no other times to set them against.
 * So the series is cut into parts, and the steps from each to the next are tested for a mean that
 * is not zero. A series that wanders takes steps both ways, however far it gets. A few large steps
 * against the run are resets, such as a filter's being cleaned. */
#include "math/sort.h"
#include "math/spread.h"
#include "model/stretch/discords.h"

enum {
    FEWEST_PARTS = 16,
    MOST_PARTS = 128,
    FEWEST_PART_BINS = 2,
    PARTS_PER_RESET = 8 /* with more resets, the ramps are the process's own cycle */
};

/* In the steps' robust standard deviations: a step that is no part of the trend. */
static const double WILD_STEP = 4;
/* A setback takes back at least so many parts' rise. */
static const double RESET_PARTS = 3;
/* Of the whole rise: what resets may take back, and what other large steps may add up to. With
 * more, the trend is not the main thing that happened. */
static const double MOST_UNDONE = 1.5, MOST_UNEXPLAINED = 0.5;
/* Of the rise from one setback to the next. */
static const double LEAST_RESET = 0.2;
/* Student's t is put on the discords' scale by this. There are far fewer trends to test than
 * windows, so a lower value is as rare. */
static const double T_TO_SCORE = 1.2;

typedef struct {
    double steps[MOST_PARTS];
    int count;
    double median, spread;
} Steps;

/* Each part is midway between its quartiles, so that a brief fault is no step. */
static Steps steps_of(const Series *series, int parts) {
    Steps steps = {.count = parts - 1};
    double last = 0, sorted[2 * MOST_PARTS];
    for (int k = 0; k < parts; k++) {
        int first = k * series->count / parts, end = (k + 1) * series->count / parts;
        double level = (rough_quantile(series->values + first, end - first, NAN, 0.25) +
                        rough_quantile(series->values + first, end - first, NAN, 0.75)) /
                       2;
        if (k > 0)
            steps.steps[k - 1] = level - last;
        last = level;
    }
    sort_present(steps.steps, steps.count, sorted);
    steps.median = sorted_quantile(sorted, steps.count, 0.5);
    steps.spread = sorted_spread(sorted, steps.count, steps.median);
    return steps;
}

static bool is_setback(const Steps *steps, int k) {
    double against = -copysign(1, steps->median) * steps->steps[k];
    return against > fmax(WILD_STEP * steps->spread, RESET_PARTS * fabs(steps->median));
}

/* A reset within a part spoils the steps on both sides of it. */
static bool is_by_setback(const Steps *steps, int k) {
    return is_setback(steps, k) || (k > 0 && is_setback(steps, k - 1)) ||
           (k + 1 < steps->count && is_setback(steps, k + 1));
}

/* The runs of setbacks that take back a fair part of a ramp. */
static int count_resets(const Steps *steps, double ramp) {
    int resets = 0;
    double run = 0;
    for (int k = 0; k <= steps->count; k++) {
        bool goes_on = k < steps->count && is_setback(steps, k);
        resets += !goes_on && run > LEAST_RESET * ramp;
        run = goes_on ? run + fabs(steps->steps[k]) : 0;
    }
    return resets;
}

static Discord trend_in(const Series *series, int parts, Discord trend) {
    Steps steps = steps_of(series, parts);
    double count = 0, sum = 0, squares = 0, undone = 0, unexplained = 0,
           wild = WILD_STEP * steps.spread;
    for (int k = 0; k < steps.count; k++) {
        trend.resets += is_setback(&steps, k) && (k == 0 || !is_setback(&steps, k - 1));
        undone += is_setback(&steps, k) ? fabs(steps.steps[k]) : 0;
        if (is_by_setback(&steps, k))
            continue;
        double step = CLAMP(steps.steps[k], steps.median - wild, steps.median + wild);
        unexplained += fabs(steps.steps[k] - step);
        count++;
        sum += step;
        squares += step * step;
    }
    double mean = sum / count, rise = fabs(mean) * parts;
    if (trend.resets * PARTS_PER_RESET > parts ||
        !(undone < MOST_UNDONE * rise && unexplained < MOST_UNEXPLAINED * rise))
        return trend;
    double variance = fmax(squares - sum * mean, 0) / (count - 1);
    trend.resets = count_resets(&steps, rise / (trend.resets + 1));
    trend.height = mean * parts / (trend.resets + 1);
    trend.rate = mean * parts / (series->bins[series->count - 1] + 1 - series->bins[0]);
    trend.score = 1 / hypot(sqrt(variance / count) / fabs(mean) / T_TO_SCORE,
                            series->floor / fabs(trend.height));
    return trend;
}

Discord trend_find(const Series *series, Discord template) {
    Discord best = template;
    /* Noise wanders less than a level does, and is not reset, so fewer parts will do for it. */
    bool is_level = series->measure == LEVEL;
    int most = MIN(is_level ? MOST_PARTS : FEWEST_PARTS, series->count / FEWEST_PART_BINS);
    for (int parts = is_level ? FEWEST_PARTS : FEWEST_PARTS / 2; parts <= most; parts *= 2) {
        Discord trend = trend_in(series, parts, template);
        double score = fmax(trend.score, best.score);
        /* Long parts can hide a reset. */
        if (trend.score > DISCORD_LIMIT && (trend.score > best.score || trend.resets > best.resets))
            best = trend;
        best.score = best.rate != 0 ? score : 0;
    }
    if (best.score == 0)
        return template;
    best.first = series->bins[0];
    best.end = series->bins[series->count - 1] + 1;
    best.usual = series_mean(series, 0, series->count) - best.height / 2;
    return best;
}
