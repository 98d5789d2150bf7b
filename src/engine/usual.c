/* What each sensor reads in ordinary rows, for the sequences of events. */
#include <math.h>

#include "engine/analysis.h"
#include "math/sort.h"
#include "model/fences.h"

enum { MOST_ROWS = 2048, HOLD_ROWS = 200, PARTS = 8, FEWEST_IN_PART = 64 };

/* The tail that sets a side's deviation, and where a normal variable has it. */
static const double TAIL = 0.01, TAIL_DEVIATE = 2.33;
/* Likewise for the ends of a baseline's range. */
static const double RANGE_DEVIATE = 2.88;
/* The least deviation, as a share of the wider side's, and as one of the whole range. */
static const double LEAST_OF_WIDER = 0.25, LEAST_OF_RANGE = 0.01;

/* A routine stop recurs all through a log, and a slow failure does not. So each part of the log has
 * its own tails, and it is a little over the median of those that counts. */
static Usual usual_in_sample(const Analysis *analysis, int j, double *scratch) {
    const Block *sample = &analysis->sample;
    const double *x = block_column(sample, j);
    int count = 0;
    for (int i = 0; i < sample->count; i += CEIL_DIV(sample->count, MOST_ROWS))
        if (!isnan(x[i]) && !bitmap_has(&analysis->flagged, sample->row[i]))
            scratch[count++] = x[i];
    if (count == 0)
        return (Usual){.centre = NAN};
    int parts = CLAMP(count / FEWEST_IN_PART, 1, PARTS), size = count / parts;
    int tail = (int)(TAIL * size), chosen = parts / 2;
    double lows[PARTS], highs[PARTS];
    for (ptrdiff_t k = 0; k < parts; k++) {
        lows[k] = select_rank(scratch + k * size, size, tail);
        highs[k] = select_rank(scratch + k * size, size, size - 1 - tail);
    }
    double centre = select_median(scratch, count);
    return (Usual){.centre = centre,
                   .below = (centre - select_rank(lows, parts, parts - 1 - chosen)) / TAIL_DEVIATE,
                   .above = (select_rank(highs, parts, chosen) - centre) / TAIL_DEVIATE};
}

static Usual usual_in_baseline(const Fence *fence) {
    double low = 0, high = 0;
    fence_range(fence, &low, &high);
    return (Usual){.centre = fence->watched && isfinite(low) ? fence->typical : NAN,
                   .below = (fence->typical - low) / RANGE_DEVIATE,
                   .above = (high - fence->typical) / RANGE_DEVIATE};
}

static bool is_setting(const Block *sample, int j) {
    const double *x = block_column(sample, j);
    int changes = 0, pairs = 0;
    for (int i = 1; i < sample->count && changes * HOLD_ROWS <= sample->count; i++) {
        bool is_pair = sample->row[i] == sample->row[i - 1] + 1 && !isnan(x[i] - x[i - 1]);
        pairs += is_pair;
        changes += is_pair && x[i] != x[i - 1];
    }
    return changes * HOLD_ROWS < pairs;
}

static Usual usual_of(const Analysis *analysis, int j, double *scratch) {
    const ColumnScreen *screen = &analysis->findings.screen.columns[j];
    const Profile *profile = &analysis->profiles[j];
    bool has_level = screen->role == ROLE_SENSOR || screen->role == ROLE_STATE ||
                     (screen->role == ROLE_CONSTANT && analysis->fences);
    if (!has_level || profile->period > 0 || analysis->ignored[j])
        return (Usual){.centre = NAN};
    Usual usual = analysis->fences ? usual_in_baseline(&model_fences(analysis->model)[j])
                                   : usual_in_sample(analysis, j, scratch);
    double least = fmax(LEAST_OF_WIDER * fmax(usual.below, usual.above), profile->step / 4);
    double least_unit = LEAST_OF_RANGE * (screen->max - screen->min);
    least = least > 0 ? least : least_unit;
    return (Usual){.centre = least > 0 ? usual.centre : NAN,
                   .below = fmax(usual.below, least),
                   .above = fmax(usual.above, least),
                   .least_unit = least_unit,
                   .is_setting = is_setting(&analysis->sample, j)};
}

bool learn_usual(Analysis *analysis) {
    int width = analysis->view.source->schema.width;
    double scratch[MOST_ROWS];
    Usual *usual = NEW(&analysis->arena, Usual, width);
    for (int j = 0; usual && j < width; j++)
        usual[j] = usual_of(analysis, j, scratch);
    analysis->usual = usual;
    return usual != NULL;
}
