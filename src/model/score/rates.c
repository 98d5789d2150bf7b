/* P-values, and the limit for a fixed false-alarm rate. */
#include "math/tails.h"
#include "model/classic.h"

static bool is_classic(const Model *model) {
    return model->summary.method == METHOD_CLASSIC;
}

/* A score is the highest of this many, which share the rate between them (Bonferroni). */
static double tests_in(const Model *model) {
    return model->has_history ? 1 + habits_sign_count(&model->habits) : 1;
}

double model_log_p(const Model *model, RowScore score) {
    if (is_classic(model))
        return classic_log_p(model, score.d2, score.cells);
    return score.cells > 0 ? fmin(log_normal_tail(score.score) + log(tests_in(model)), 0) : 0;
}

static const char *rule_of(const Model *model) {
    if (!is_classic(model))
        return model->for_new_rows
                   ? "A row is an outlier if its p-value, calibrated on stretches of the baseline "
                     "that were held out of the fit, is under alpha."
                   : "A row is an outlier if its p-value is under alpha.";
    return model->for_new_rows
               ? "A row is an outlier if its p-value is under alpha, where for n fitted rows and "
                 "rank r, d2 n (n - r) / (r (n^2 - 1)) is F(r, n - r)."
               : "A row is an outlier if its p-value is under alpha, where for n fitted rows and "
                 "rank r, n d2 / (n - 1)^2 is Beta(r / 2, (n - r - 1) / 2).";
}

Limit model_fixed_limit(const Model *model, double alpha) {
    int rank = MAX(model->summary.rank, 1);
    alpha = alpha > 0 ? alpha : model->alpha;
    double score = is_classic(model)
                       ? calibration_score(&CHI_SQUARE, classic_limit(model, rank, alpha), rank)
                       : normal_deviate(log(alpha / tests_in(model)));
    return (Limit){score, alpha, rule_of(model)};
}

bool model_flags(const Model *model, const Limit *limit, RowScore score) {
    if (score.cells == 0)
        return false;
    /* A classic score only approximates the p-value across different counts of cells. */
    if (is_classic(model) && score.cells != model->summary.rank)
        return classic_log_p(model, score.d2, score.cells) < log(limit->p_value);
    return score.score > limit->score;
}

double model_limit_d2(const Model *model, const Limit *limit, int mode) {
    if (is_classic(model))
        return classic_limit(model, MAX(model->summary.rank, 1), limit->p_value);
    const Local *local = base_local(model, mode);
    return calibration_distance(&local->calibration, limit->score, local->gaussian.whiten.outputs);
}
