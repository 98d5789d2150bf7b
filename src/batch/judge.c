/* From a comparison to a verdict: whether a batch is unusual, and what to blame. */
#include <math.h>

#include "batch/reference.h"

/* A step of the wrong length disturbs its levels too, so it is blamed at this share of the worst
 * score. */
static const double DURATION_SHARE = 0.25;
/* A phase shares in a fault if it is off by this share of the worst phase, in the same units,
 * and by more spreads than chance would often give. */
static const double SHARED_SIZE = 0.4, SHARED_SCORE = 2;

typedef struct {
    const BatchReference *reference;
    const double *summary;
    const Comparing *comparing;
} Trial;

static double given_score(const Trial *trial, int f) {
    return f < linked_feature_count(trial->reference->plan)
               ? trial->comparing->residuals[f] * trial->reference->given_weights[f]
               : 0;
}

static double size_of(const Trial *trial, int f) {
    return fmax(fabs(batch_own_score(trial->reference, trial->comparing, f)),
                fabs(given_score(trial, f)));
}

Deviation batch_deviation(const BatchReference *reference, const double *summary,
                          const Comparing *comparing, int feature) {
    const BatchPlan *plan = reference->plan;
    Feature about = feature_at(plan, feature);
    double expected = comparing->expected[feature],
           score = batch_own_score(reference, comparing, feature);
    double given = given_score(&(Trial){reference, summary, comparing}, feature);
    if (fabs(given) > fabs(score) && reference->weights[feature] > 0) {
        score = given;
        /* The factors take up part of a fault, so the neighbours give its size where they show it.
         */
        if (about.kind == FEATURE_LEVEL &&
            comparing->departures[feature] * copysign(1, given) < reference->clip)
            expected =
                summary[feature] - comparing->residuals[feature] / reference->weights[feature];
    }
    return (Deviation){about, feature_in_units(plan, about, summary[feature]),
                       feature_in_units(plan, about, expected), score};
}

static Deviation deviation_of(const Trial *trial, Feature feature) {
    return batch_deviation(trial->reference, trial->summary, trial->comparing,
                           feature_index(trial->reference->plan, feature));
}

/* The whole batch if most phases are off alike, and otherwise the worst of them. */
static Deviation place_cause(const Trial *trial, Feature feature) {
    int phases = trial->reference->plan->phases, alike = 0;
    Deviation each[MOST_PHASES + 1] = {0}, worst = {0};
    for (feature.phase = 0; feature.phase <= phases; feature.phase++) {
        each[feature.phase] = deviation_of(trial, feature);
        if (feature.phase < phases && fabs(each[feature.phase].score) > fabs(worst.score))
            worst = each[feature.phase];
    }
    for (int p = 0; worst.score != 0 && p < phases; p++)
        alike += fabs(each[p].score) > SHARED_SCORE &&
                 (each[p].value - each[p].expected) / (worst.value - worst.expected) > SHARED_SIZE;
    Deviation whole = each[phases];
    bool throughout = 2 * alike > phases && whole.score * worst.score > 0;
    return throughout || fabs(worst.score) <= fabs(whole.score) / 2 ? whole : worst;
}

static Deviation find_cause(const Trial *trial, double score) {
    const BatchPlan *plan = trial->reference->plan;
    for (int phase = 0; phase <= plan->phases; phase++) {
        Feature duration = {FEATURE_DURATION, phase, NONE};
        double size = fabs(trial->comparing->departures[feature_index(plan, duration)]);
        if (size > trial->reference->limit && size > DURATION_SHARE * score)
            return place_cause(trial, duration);
    }
    int worst = 0;
    while (worst + 1 < feature_count(plan) && size_of(trial, worst) < score)
        worst++;
    return place_cause(trial, feature_at(plan, worst));
}

static double shortfall(const Trial *trial, int phase) {
    if (phase == NONE)
        return 0;
    int f = feature_index(trial->reference->plan, (Feature){FEATURE_DURATION, phase, NONE});
    double nearly_whole = (1 - trial->reference->least_lack) * trial->comparing->expected[f];
    return trial->summary[f] < nearly_whole ? -trial->comparing->departures[f] : 0;
}

/* A batch at the table's end gets the benefit of the doubt, if being cut off would explain it. */
static bool is_partial(const Trial *trial, const Batch *batch, const BatchVerdict *verdict) {
    const BatchReference *reference = trial->reference;
    if (!batch->opens && !batch->closes)
        return false;
    double lack = shortfall(trial, reference->plan->phases);
    if (batch->opens)
        lack = fmax(lack, shortfall(trial, batch->first_phase));
    if (batch->closes)
        lack = fmax(lack, shortfall(trial, batch->last_phase));
    bool lacks_step = verdict->cause.feature.kind == FEATURE_DURATION && verdict->cause.value == 0;
    return batch->headless || lack > reference->short_by ||
           (verdict->outlier && (lacks_step || lack > reference->slightly_short_by));
}

BatchVerdict batch_judge(const BatchReference *reference, const Batch *batch, const double *summary,
                         Comparing *comparing) {
    Trial trial = {reference, summary, comparing};
    batch_expect(reference, summary, comparing);
    batch_depart(reference, summary, comparing);
    double score = batch_score(reference, comparing);
    BatchVerdict verdict = {score, score > reference->limit, false, find_cause(&trial, score)};
    if (is_partial(&trial, batch, &verdict))
        return (BatchVerdict){.partial = true, .cause.feature.sensor = NONE};
    return verdict;
}
