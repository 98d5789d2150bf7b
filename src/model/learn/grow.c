/* Many small Gaussians cover pumps, recipes, cycles and curves alike, with no ruling on which is a
 * mode. They grow in stages, and rows over the limit at one stage do not shape the next. Costs up
 * to two runs of k-means and six steps of the fit. */
#include <string.h>

#include "model/learn/kmeans.h"
#include "model/learn/learner.h"

enum {
    TRIAL_PARTS = 5, /* beyond one for each group: enough to show whether more are any use */
    SCAN_PARTS = 32,
    BASELINE_PARTS = 12, /* fewer and broader ones carry over better to new rows */
    TRIAL_STEPS = 2,
    FINAL_STEPS = 3,
    FEWEST_ROWS = 10
};

/* In spreads: a wild reading is no reason for a cluster. */
static const double CLIP = 4;
/* Of the rows: a smaller component must show that it recurs. */
static const double LEAST_SHARE = 0.004;
/* In twice the log likelihood of a row, for a stage to be kept. */
static const double LEAST_GAIN = 0.1;
/* Small Gaussians follow a skewed tail even where they fit the bulk no better. That shows in their
 * leaving less than this share of the outliers. */
static const double COVERED_SHARE = 0.9;

static int most_for(const Learner *learner) {
    return MIN(learner->most_components,
               learner->fit.points.count / component_rows_wanted(learner));
}

/* Cuts each group's ordinary points into its share of `parts`. */
static bool split(Learner *learner, int parts) {
    Fit *fit = &learner->fit;
    int *chosen = (int *)fit->scratch, groups = learner->model->groups.count, label = 0;
    for (int group = 0; group < groups; group++) {
        int count = 0;
        for (int i = 0; i < fit->points.count; i++) {
            chosen[count] = i;
            count += fit->labels[i] != NONE && fit->groups[i] == group;
        }
        int share = 1 + (int)lround((parts - groups) * (double)count / fit->points.count);
        label = kmeans(&fit->job, &fit->points, chosen, count,
                       MIN(share, MOST_COMPONENTS - label - (groups - group - 1)), CLIP, label,
                       fit->labels);
        if (label == NONE)
            return FAIL_MEMORY(fit->error);
    }
    return true;
}

static bool take_steps(Fit *fit, int steps) {
    int fewest = MAX(FEWEST_ROWS, (int)(LEAST_SHARE * fit->points.count));
    bool ok = true;
    for (int step = 0; ok && step < steps; step++)
        ok = fit_step(fit, fewest);
    return ok;
}

/* The mean cost of the points with a label, each as if it had been left out. */
static double mean_cost(const Fit *fit, const int *labels) {
    double sum = 0, count = 0;
    for (int i = 0; i < fit->points.count; i++) {
        const Measure *measure = &fit->measured.measures[i];
        if (labels[i] == NONE)
            continue;
        sum += mixture_cost(&fit->mixture, &fit->mixture.components[measure->component],
                            measure->d2, fit->points.dims - (int)fit->points.absent[i]);
        count++;
    }
    return sum / count;
}

static int count_outliers(const Fit *fit) {
    int count = 0;
    for (int i = 0; i < fit->points.count; i++)
        count += fit->scores[i] > fit->limit;
    return count;
}

typedef struct {
    int parts, steps;
    double outlier_share; /* it is also worth keeping if it leaves less of the outliers than this */
} Stage;

/* Goes back to the components that there were, unless the stage's are better. */
static bool try_stage(Learner *learner, Stage stage, bool *kept) {
    Fit *fit = &learner->fit;
    int *before = arena_copy(&learner->arena, fit->labels, (size_t)fit->points.count, sizeof(int));
    if (!before)
        return FAIL_MEMORY(fit->error);
    double cost = mean_cost(fit, before), outliers = stage.outlier_share * count_outliers(fit);
    if (!split(learner, stage.parts) || !take_steps(fit, 1))
        return false;
    bool covers = count_outliers(fit) + 1 < outliers; /* one fewer is chance */
    if ((covers || mean_cost(fit, before) < cost) &&
        !take_steps(fit, stage.steps - 1)) /* it may gain more */
        return false;
    *kept = covers || !(mean_cost(fit, before) > cost - LEAST_GAIN);
    if (*kept)
        return true;
    memcpy(fit->labels, before, (size_t)fit->points.count * sizeof(int));
    return fit_step(fit, 1);
}

bool grow_mixture(Learner *learner) {
    int most = most_for(learner), groups = learner->model->groups.count;
    Stage trial = {MIN(groups + TRIAL_PARTS, most), TRIAL_STEPS, 0};
    Stage final = {MIN(learner->model->for_new_rows ? BASELINE_PARTS : SCAN_PARTS, most),
                   FINAL_STEPS, COVERED_SHARE};
    bool kept = false;
    return (trial.parts <= groups || try_stage(learner, trial, &kept)) &&
           (!kept || final.parts <= trial.parts || try_stage(learner, final, &kept));
}
