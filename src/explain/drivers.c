/* An additive model, grown one column at a time. Each half of the stretches proposes the columns
 * and delays that best fit what is still unexplained, and the other half must confirm one. */
#include "explain/drivers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "explain/stretches.h"
#include "math/ranking.h"

enum {
    PROPOSALS = 3,       /* from each half in a round; a chance fit may outrank a true one */
    BACKFITS = 20,       /* enough to part a slow driver from the drift */
    STRETCH_CASES = 2,   /* the fewest that leave something after detrending */
    TALLIED_COLUMNS = 32 /* at a time, so that their sums stay in the processor's cache */
};

/* Six proposals then give an unrelated outcome a driver about one time in a hundred. */
static const double DRIVER_P_VALUE = 0.002;
/* For a column that both halves put first, which is itself unlikely by chance. */
static const double AGREED_P_VALUE = 0.02;
/* In variances of the noise: about what the best of a column's 60 cuts gains by chance. */
static const double TERM_COST = 6;
/* A smaller share is not worth an engineer's time. */
static const double LEAST_SHARE = 0.01;
/* At this correlation the data can seldom say which of two columns is the cause. */
static const double COPY_CORRELATION = 0.95;

/* A column and a lag, as places in their lists. */
typedef struct {
    int column, lag;
} Term;

typedef struct {
    const DriverSearch *search;
    const Lagged *lagged;
    Stretches cases;
    Term terms[MOST_DRIVERS];
    Curve curves[MOST_DRIVERS];
    int count;
    bool *taken;       /* by column: a driver, or a copy of one */
    double *residuals; /* by case, detrended */
    double *scratch;
    double cost;
    double *gains; /* by lag, column and half */
} Study;

static int level_at(const Study *study, Term term, int i) {
    return lagged_levels(study->lagged, term.lag, i)[term.column];
}

static const Levels *levels_of(const Study *study, Term term) {
    return &study->lagged->columns[term.column];
}

static void tally(LevelSums *sums, int level, double weight, double value) {
    sums->at[level].weight += weight;
    sums->at[level].sum += weight * value;
}

static LevelSums sums_of(const Study *study, Term term, const double *values, int half) {
    LevelSums sums = {0};
    for (int i = 0; i < study->cases.count; i++)
        if (half == BOTH_HALVES || half_of(&study->cases, i) == half)
            tally(&sums, level_at(study, term, i), study->cases.weights[i], values[i]);
    return sums;
}

static Curve curve_of(const Study *study, Term term, const double *values, int half) {
    LevelSums sums = sums_of(study, term, values, half);
    return curve_fit(levels_of(study, term), &sums, study->cost);
}

/* ---- Fitting ---- */

static void update_residuals(Study *study) {
    double squares = 0, weight = 0;
    for (int i = 0; i < study->cases.count; i++) {
        study->residuals[i] = study->search->outcomes[i];
        for (int k = 0; k < study->count; k++)
            study->residuals[i] -= study->curves[k].effects[level_at(study, study->terms[k], i)];
    }
    stretches_detrend(&study->cases, study->residuals);
    for (int i = 0; i < study->cases.count; i++) {
        double weighted = study->cases.weights[i] * study->residuals[i];
        squares += weighted * weighted;
        weight += study->cases.weights[i];
    }
    study->cost = TERM_COST * squares / weight;
}

/* What the other drivers and the drift leave for this one to explain. */
static const double *partial_residuals(const Study *study, int k) {
    for (int i = 0; i < study->cases.count; i++)
        study->scratch[i] =
            study->residuals[i] + study->curves[k].effects[level_at(study, study->terms[k], i)];
    return study->scratch;
}

static void backfit(Study *study) {
    for (int round = 0; round < BACKFITS; round++)
        for (int k = 0; k < study->count; k++) {
            study->curves[k] =
                curve_of(study, study->terms[k], partial_residuals(study, k), BOTH_HALVES);
            update_residuals(study);
        }
}

/* The lag that fits all the cases best. A delay is one more term, and must pay for itself. */
static int best_lag(const Study *study, Term term, const double *values) {
    int best = 0;
    double most = -INFINITY;
    for (term.lag = 0; term.lag < study->lagged->lag_count; term.lag++) {
        double gain = curve_of(study, term, values, BOTH_HALVES).gain;
        gain -= study->lagged->lags[term.lag] > 0 ? study->cost : 0;
        best = gain > most ? term.lag : best;
        most = MAX(gain, most);
    }
    return best;
}

/* ---- Choosing ---- */

static double *gains_at(const Study *study, Term term) {
    return study->gains + 2 * ((ptrdiff_t)term.lag * study->lagged->width + term.column);
}

static void weigh_columns(const Study *study, Term first, int count) {
    LevelSums sums[2][TALLIED_COLUMNS] = {0};
    for (int i = 0; i < study->cases.count; i++) {
        const uint8_t *levels = lagged_levels(study->lagged, first.lag, i) + first.column;
        LevelSums *half = sums[half_of(&study->cases, i)];
        double weight = study->cases.weights[i], value = study->residuals[i];
        for (int c = 0; c < count; c++)
            tally(&half[c], levels[c], weight, value);
    }
    for (int c = 0; c < count; c++) {
        Term term = {first.column + c, first.lag};
        for (int half = 0; half < 2; half++)
            gains_at(study, term)[half] =
                curve_fit(levels_of(study, term), &sums[half][c], study->cost).gain;
    }
}

static bool weigh_lag(void *context, int worker, int64_t lag, Error *error) {
    (void)worker, (void)error;
    const Study *study = context;
    int width = study->lagged->width;
    for (int first = 0; first < width; first += TALLIED_COLUMNS)
        weigh_columns(study, (Term){first, (int)lag}, MIN(TALLIED_COLUMNS, width - first));
    return true;
}

/* The half's best columns, each at its best lag. */
static int propose(const Study *study, int half, Term *proposals) {
    Ranking ranking = RANKING(proposals, PROPOSALS);
    for (int c = 0; c < study->lagged->width; c++) {
        Term best = {c, 0};
        for (Term term = best; term.lag < study->lagged->lag_count; term.lag++)
            best = gains_at(study, term)[half] > gains_at(study, best)[half] ? term : best;
        if (!study->taken[c] && gains_at(study, best)[half] > 0)
            ranking_offer(&ranking, gains_at(study, best)[half], &best);
    }
    return ranking.count;
}

/* Learns the curve on one half, and tries it on the other. */
static double trial_log_p(const Study *study, Term term, int half) {
    Curve curve = curve_of(study, term, study->residuals, half);
    for (int i = 0; i < study->cases.count; i++)
        study->scratch[i] = curve.effects[level_at(study, term, i)];
    stretches_detrend(&study->cases, study->scratch);
    return stretches_log_p(&study->cases, 1 - half, study->scratch, study->residuals);
}

/* Of the proposals that are confirmed, the one that gains most. Its column is NONE if none is. */
static Term choose_term(const Study *study) {
    Term proposals[2][PROPOSALS] = {0}, best = {NONE, 0};
    int counts[2] = {propose(study, 0, proposals[0]), propose(study, 1, proposals[1])};
    bool agreed = counts[0] && counts[1] && proposals[0][0].column == proposals[1][0].column;
    for (int half = 0; agreed && half < 2; half++)
        agreed = trial_log_p(study, proposals[half][0], half) < log(AGREED_P_VALUE);
    if (agreed)
        return proposals[0][0];
    double most = 0;
    for (int half = 0; half < 2; half++)
        for (const Term *term = proposals[half]; term < proposals[half] + counts[half]; term++) {
            double gain = gains_at(study, *term)[0] + gains_at(study, *term)[1];
            if (gain > most && trial_log_p(study, *term, half) < log(DRIVER_P_VALUE)) {
                best = *term;
                most = gain;
            }
        }
    return best;
}

/* Of their levels, so it is nearly a rank correlation. */
static double correlation(const Study *study, Term a, Term b) {
    double n = 0, sum_x = 0, sum_y = 0, xx = 0, yy = 0, xy = 0;
    for (int i = 0; i < study->cases.count; i++) {
        double x = level_at(study, a, i), y = level_at(study, b, i);
        if (x == NO_LEVEL || y == NO_LEVEL)
            continue;
        n++, sum_x += x, sum_y += y, xx += x * x, yy += y * y, xy += x * y;
    }
    return (n * xy - sum_x * sum_y) / sqrt((n * xx - sum_x * sum_x) * (n * yy - sum_y * sum_y));
}

static void take_copies(Study *study, Term term, Driver *driver) {
    study->taken[term.column] = true;
    for (Term other = {0, term.lag}; other.column < study->lagged->width; other.column++) {
        if (study->taken[other.column] ||
            !(fabs(correlation(study, term, other)) >= COPY_CORRELATION))
            continue;
        study->taken[other.column] = true;
        if (driver->copy_count < MOST_COPIES)
            driver->copies[driver->copy_count++] = levels_of(study, other)->column;
    }
}

/* ---- Measuring ---- */

static double variation(const Study *study, const double *values) {
    double weight = 0, sum = 0, squares = 0;
    for (int i = 0; i < study->cases.count; i++) {
        weight += study->cases.weights[i];
        sum += study->cases.weights[i] * values[i];
    }
    for (int i = 0; i < study->cases.count; i++)
        squares += study->cases.weights[i] * pow(values[i] - sum / weight, 2);
    return squares;
}

/* Each half is predicted by the curve from the other. */
static double share_of(const Study *study, int k) {
    Term term = study->terms[k];
    const double *partial = partial_residuals(study, k);
    Curve curves[2] = {curve_of(study, term, partial, 0), curve_of(study, term, partial, 1)};
    double before = variation(study, partial);
    for (int i = 0; i < study->cases.count; i++)
        study->scratch[i] -=
            curves[1 - half_of(&study->cases, i)].effects[level_at(study, term, i)];
    double gain = before - variation(study, study->scratch);
    return fmin(gain / variation(study, study->search->outcomes), 1);
}

static void measure(const Study *study, int k, Driver *driver) {
    Term term = study->terms[k];
    const Levels *levels = levels_of(study, term);
    LevelSums partial = sums_of(study, term, partial_residuals(study, k), BOTH_HALVES);
    LevelSums plain = sums_of(study, term, study->search->outcomes, BOTH_HALVES);
    driver->column = levels->column;
    driver->lag = study->lagged->lags[term.lag];
    driver->share = share_of(study, k);
    driver_describe(levels, &partial, &study->curves[k], driver);
    driver_plot(levels, &plain, driver);
}

static int by_share(const void *a, const void *b) {
    const Driver *x = a, *y = b;
    int order = ORDER(y->share, x->share);
    return order ? order : ORDER(x->column, y->column);
}

static void list_drivers(Study *study, DriverList *drivers) {
    /* With the other drivers out of the way, each delay shows more sharply. */
    for (int k = 0; study->count > 1 && k < study->count; k++) {
        study->terms[k].lag = best_lag(study, study->terms[k], partial_residuals(study, k));
        update_residuals(study);
    }
    backfit(study);
    for (int k = 0; k < study->count; k++)
        measure(study, k, &drivers->items[k]);
    qsort(drivers->items, (size_t)study->count, sizeof(Driver), by_share);
    while (drivers->count < study->count && drivers->items[drivers->count].share >= LEAST_SHARE)
        drivers->count++;
}

static bool grow(const Job *job, Study *study, DriverList *drivers, Error *error) {
    Tasks tasks = {"Finding drivers", study->lagged->lag_count, study, weigh_lag, NULL};
    update_residuals(study);
    while (study->count < MOST_DRIVERS) {
        if (!job_run(job, &tasks, error))
            return false;
        Term term = choose_term(study);
        if (term.column == NONE)
            break;
        term.lag = best_lag(study, term, study->residuals);
        take_copies(study, term, &drivers->items[study->count]);
        study->terms[study->count++] = term;
        backfit(study);
        if (share_of(study, study->count - 1) < LEAST_SHARE)
            break;
    }
    list_drivers(study, drivers);
    return true;
}

bool drivers_find(const Job *job, const DriverSearch *search, DriverList *drivers, Error *error) {
    const Lagged *lagged = search->lagged;
    memset(drivers, 0, sizeof *drivers);
    if (lagged->count < FEWEST_FOR_DRIVERS || lagged->width == 0 || lagged->lag_count == 0)
        return true;
    Arena arena = {0};
    Study study = {.search = search,
                   .lagged = lagged,
                   .cases = {lagged->count, search->weights,
                             MIN(MOST_STRETCHES, lagged->count / STRETCH_CASES), search->in_order},
                   .taken = NEW(&arena, bool, lagged->width),
                   .residuals = NEW(&arena, double, lagged->count),
                   .scratch = NEW(&arena, double, lagged->count),
                   .gains = NEW(&arena, double, 2 * lagged->lag_count * lagged->width)};
    bool ok = arena.failed ? FAIL_MEMORY(error) : grow(job, &study, drivers, error);
    arena_free(&arena);
    return ok;
}
