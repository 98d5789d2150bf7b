#include "model/score/history.h"

#include <stdlib.h>

#include "model/score/scorer.h"

/* No row counts for more than this many standard deviations, so that an alarm ends soon after its
 * cause does. */
static const double LEVEL_CLIP = 4, DISTANCE_CLIP = 6;
/* A row over this needs no help, and would only raise the rows after it. So would any outlier that
 * comes out of the blue. */
static const double SELF_EVIDENT_SCORE = 6;
/* Of the usual one: rows at the very centre must still leave the sign a logarithm. */
static const double LEAST_DISTANCE = 1e-3;
/* The median of a squared normal variable. A coarse sensor mostly does not move at all. */
static const double LEAST_SIGN = 0.45;
/* Lower scores are no alarm at any sensible rate, and need no suspect. A row that is
 * notable by itself names its own. */
static const double NOTABLE_SCORE = 2;

History *history_new(const Model *model, Isa isa) {
    History *history = calloc(1, sizeof *history);
    if (!history)
        return NULL;
    Arena *arena = &history->arena;
    history->model = model;
    history->kernels = KERNELS_FOR(history_kernels, isa);
    history->signs[SIGN_DISTANCE] = exp(model->habits.gauges[SIGN_DISTANCE].centre);
    history->most_distance = exp(DISTANCE_CLIP * sqrt(2.0 / model->space.dims));
    for (int k = 0; k < model->local_count; k++)
        history->per_usual[k] = exp(-model->locals[k].calibration.centre);
    history->levels = NEW(arena, double, history_stride(model->space.dims));

    history->last = NEW(arena, double, model->habits.drifter_count);
    history->before_last = NEW(arena, double, model->habits.drifter_count);
    if (!arena->failed)
        return history;
    history_free(history);
    return NULL;
}

void history_free(History *history) {
    if (history)
        arena_free(&history->arena);
    free(history);
}

/* From the nearer of the last two rows, so that coming back from a spike is no second jump. */
static double largest_jump(History *history, const float *errors) {
    const Habits *habits = &history->model->habits;
    double largest = LEAST_SIGN;
    for (int k = 0; k < habits->drifter_count; k++) {
        double now = errors[habits->drifters[k].coordinate];
        double last = history->primed ? history->last[k] : now;
        double move = fmin(fabs(now - last), fabs(now - history->before_last[k]));
        if (move * move * habits->drifters[k].weight > largest) {
            largest = move * move * habits->drifters[k].weight;
            history->jumper = habits->drifters[k].coordinate;
        }
        history->before_last[k] = last;
        history->last[k] = now;
    }
    history->primed = true;
    return largest;
}

bool history_step(History *history, const float *errors, RowScore score) {
    double most = history->was_notable ? SELF_EVIDENT_SCORE : LEAST_LIMIT;
    history->was_notable = score.score > NOTABLE_SCORE;
    if (score.cells == 0 || score.score > most)
        return false;
    const Model *model = history->model;
    const Calibration *calibration = &model->locals[score.local].calibration;
    int dims = model->space.dims;
    double degrees = MAX(score.cells * calibration->degrees_per_cell, 1);
    double distance = CLAMP(score.d2 * history->per_usual[score.local] / degrees, LEAST_DISTANCE,
                            history->most_distance);
    double shift = history->kernels->smooth(history->levels, errors, model->habits.shift_weights,
                                            dims, SMOOTHING, LEVEL_CLIP);
    history->signs[SIGN_DISTANCE] += SMOOTHING * (distance - history->signs[SIGN_DISTANCE]);
    history->signs[SIGN_SHIFT] = MAX(shift, LEAST_SIGN);
    history->signs[SIGN_JUMP] = largest_jump(history, errors);
    return true;
}

static int largest_shift(const History *history) {
    const double *weights = history->model->habits.shift_weights, *levels = history->levels;
    int best = 0;
    for (int j = 1; j < history->model->space.dims; j++)
        if (levels[j] * levels[j] * weights[j] > levels[best] * levels[best] * weights[best])
            best = j;
    return best;
}

static void raise_score(History *history, RowScore *score) {
    const Model *model = history->model;
    double own = score->score;
    Sign winner = SIGN_COUNT;
    for (Sign sign = 0; sign < habits_sign_count(&model->habits); sign++) {
        const Gauge *gauge = &model->habits.gauges[sign];

        double gauged = (logf((float)history->signs[sign]) - gauge->centre) / gauge->spread;
        if (gauged > score->score) {
            score->score = (float)gauged;
            winner = sign;
        }
    }
    if (score->score > NOTABLE_SCORE && own < NOTABLE_SCORE &&
        (winner == SIGN_SHIFT || winner == SIGN_JUMP))
        score->lead =
            (uint16_t)(1 + (winner == SIGN_SHIFT ? largest_shift(history) : history->jumper));
}

void history_weigh(History *history, Scorer *scorer, RowScore *scores, int count) {
    size_t stride = (size_t)history_stride(history->model->space.dims);
    scorer->traced = 0;
    for (int i = 0; history->model->has_history && i < count; i++)
        if (history_step(history, scorer->traces + (size_t)i * stride, scores[i]))
            raise_score(history, &scores[i]);
}
