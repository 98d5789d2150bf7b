/* What each sensor reads in ordinary rows, for the sequences of events. */
#include <math.h>

#include "engine/analysis.h"
#include "math/sort.h"
#include "model/fences.h"

enum { MOST_ROWS = 2048, HOLD_ROWS = 200 };

/* The tail that sets a side's deviation, and where a normal variable has it. */
static const double TAIL = 0.01, TAIL_DEVIATE = 2.33;
/* Likewise for the ends of a baseline's range. */
static const double RANGE_DEVIATE = 2.88;
/* Of the wider side, and of the whole range: the least deviation. So a sensor that has barely
 * varied does not outdo every other when it stirs. */
static const double LEAST_OF_WIDER = 0.25, LEAST_OF_RANGE = 0.01;

static Usual usual_in_sample(const Analysis *analysis, int j, double *scratch) {
    const Block *sample = &analysis->sample;
    const double *x = block_column(sample, j);
    int count = 0;
    for (int i = 0; i < sample->count; i += CEIL_DIV(sample->count, MOST_ROWS))
        if (!isnan(x[i]) && !bitmap_has(&analysis->flagged, sample->row[i]))
            scratch[count++] = x[i];
    if (count == 0)
        return (Usual){.centre = NAN};
    int tail = (int)(TAIL * count);
    double centre = select_median(scratch, count);
    return (Usual){.centre = centre,
                   .below = (centre - select_rank(scratch, count, tail)) / TAIL_DEVIATE,
                   .above = (select_rank(scratch, count, count - 1 - tail) - centre) / TAIL_DEVIATE};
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
    if (!(least > 0) || !analysis->fences)
        least = fmax(least, fmin(LEAST_OF_RANGE * (screen->max - screen->min),
                                 least > 0 ? 2 * least : INFINITY));
    return (Usual){least > 0 ? usual.centre : NAN, fmax(usual.below, least),
                   fmax(usual.above, least), is_setting(&analysis->sample, j)};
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
