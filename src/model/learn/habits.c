#include "model/learn/habits.h"

#include "math/sort.h"

enum {
    LONGEST_SKIP =
        64, /* rows that --where may leave out between neighbours; more is the sample's */
    SETTLING_ROWS = 10
};

/* A sign's spread is measured up to its 90% point, since it is the upper side that raises alarms.
 */
static const double UPPER_SHARE = 0.9, UPPER_DEVIATE = 1.2816;
/* For a baseline so regular that it gives a sign no spread at all: about what noise gives the
 * widest table, or for a jump, one column. */
static const double LEAST_SPREAD[SIGN_COUNT] = {0.005, 0.1, 1.2}, LEAST_MOVE = 1e-18;
/* (z^2 + 1) / 4 at z = 3.5: the first term of t's quantile in 1 / degrees. */
static const double T_WIDENING = 3.3;

bool series_init(Series *series, const Model *model, const Block *sample, Arena *arena) {
    size_t stride = model->has_history ? (size_t)history_stride(model->space.dims) : 0;
    *series =
        (Series){sample->count, NEW(arena, RowScore, sample->count),
                 NEW(arena, float, (size_t)sample->count *stride), NEW(arena, bool, sample->count),
                 NEW(arena, double, SIGN_COUNT * sample->count)};
    for (int i = 1; !arena->failed && i < sample->count; i++)
        series->breaks[i] = sample->row[i] - sample->row[i - 1] > LONGEST_SKIP;
    return !arena->failed;
}

static double mean_square_move(const Series *series, size_t stride, int j) {
    double sum = 0, count = 0;
    for (size_t i = 1; i < (size_t)series->count; i++) {
        if (series->breaks[i] ||
            fmaxf(series->scores[i].score, series->scores[i - 1].score) > LEAST_LIMIT)
            continue;
        double move = series->traces[i * stride + j] - series->traces[(i - 1) * stride + j];
        sum += move * move;
        count++;
    }
    return sum / fmax(count, 1);
}

/* Goes through the series, and keeps each sign's logarithm. Returns for how many rows, or NONE if
 * memory runs out. Adds the squared levels to `squares`. */
static int replay(const Model *model, const Series *series, Isa isa, double *squares) {
    History *history = history_new(model, isa);
    if (!history)
        return NONE;
    size_t stride = (size_t)history_stride(model->space.dims);
    int kept = 0;
    for (int i = 0, steps = 0; i < series->count; i++) {
        history->primed &= !series->breaks[i];
        if (!history_step(history, series->traces + (size_t)i * stride, series->scores[i]) ||
            steps++ < SETTLING_ROWS)
            continue;
        for (int j = 0; j < model->space.dims; j++)
            squares[j] += history->levels[j] * history->levels[j];
        for (int sign = 0; sign < SIGN_COUNT; sign++)
            series->scratch[sign * series->count + kept] = log(history->signs[sign]);
        kept++;
    }
    history_free(history);
    return kept;
}

/* A smoothed sign takes a new value only every twenty rows or so, and a short baseline has few of
 * those. This widens its spread as Student's t does near the limit. */
static double doubt_of(int rows) {
    double independent = rows * SMOOTHING / (2 - SMOOTHING);
    return 1 + T_WIDENING / independent;
}

static Gauge gauge_of(double *logs, int rows, double least_spread) {
    double centre = select_median(logs, rows);
    double upper = select_rank(logs, rows, (int64_t)(UPPER_SHARE * rows));
    return (Gauge){centre, fmax((upper - centre) / UPPER_DEVIATE, least_spread) * doubt_of(rows)};
}

bool habits_learn(Model *model, const Series *series, const bool *drifting, Isa isa) {
    Habits *habits = &model->habits;
    int dims = model->space.dims, stride = history_stride(dims);
    double *squares = NEW(&model->arena, double, dims);
    habits->shift_weights = NEW(&model->arena, double, stride);
    habits->drifters = NEW(&model->arena, Drifter, dims);
    if (model->arena.failed)
        return false;
    for (int j = 0; j < dims; j++)
        if (drifting[j])
            habits->drifters[habits->drifter_count++] =
                (Drifter){j, 1 / fmax(mean_square_move(series, (size_t)stride, j), LEAST_MOVE)};

    /* The first replay finds the levels' variances, and the second the signs that they give. No
     * coordinate is trusted to be calmer than smoothed white noise. */
    int rows = replay(model, series, isa, squares);
    for (int j = 0; j < dims; j++)
        habits->shift_weights[j] = 1 / fmax(squares[j] / MAX(rows, 1), SMOOTHING / (2 - SMOOTHING));
    if (rows == NONE || replay(model, series, isa, squares) == NONE)
        return false;
    model->has_history = rows > SETTLING_ROWS;
    for (int sign = 0; model->has_history && sign < SIGN_COUNT; sign++)
        habits->gauges[sign] =
            gauge_of(series->scratch + sign * series->count, rows, LEAST_SPREAD[sign]);
    return true;
}
