/* From scores to p-values, the limit, and the rows that are outliers. */
#include "math/tails.h"
#include "model/classic.h"

int model_test_count(const Model *model) {
    return 1 + (model->mixture.dims > 1 && model->mixture.cell.spread > 0) +
           (model->changes.count > 0) + model->remoteness.flags + 2 * (model->chart.smoothing > 0);
}

/* The tests share a rate between them (Bonferroni). */
double model_log_p(const Model *model, RowScore score) {
    if (model_is_classic(model))
        return classic_log_p(model, score.d2, score.cells);
    return score.cells > 0 ? fmin(log_normal_tail(score.deviate) + log(model_test_count(model)), 0)
                           : 0;
}

static const char *rule_of(const Model *model) {
    if (model_is_classic(model))
        return model->for_new_rows ? "A row is an outlier if its p-value is under alpha, where for "
                                     "n fitted rows and "
                                     "rank r, d2 n (n - r) / (r (n^2 - 1)) is F(r, n - r)."
                                   : "A row is an outlier if its p-value is under alpha, where for "
                                     "n fitted rows and "
                                     "rank r, n d2 / (n - 1)^2 is Beta(r / 2, (n - r - 1) / 2).";
    if (model->for_new_rows)
        return "A row is an outlier if its p-value, calibrated on stretches of the baseline that "
               "were held out of the fit, is under alpha.";
    return model->alpha > 0
               ? "A row is an outlier if its p-value is under alpha."
               : "A row is an outlier if its distance, its worst cell or its change from the row "
                 "before lies well beyond the table's own tail, and beyond what chance gives a "
                 "normal table of this length.";
}

Limit model_limit(const Model *model, double alpha) {
    int rank = MAX(model->summary.rank, 1);
    alpha = alpha > 0 ? alpha : model->alpha;
    if (alpha == 0) {
        RowScore at_limit = {.deviate = (float)model->limit, .cells = 1};
        double p_value = exp(model_log_p(model, at_limit));
        return (Limit){model->limit, p_value, p_value, rule_of(model)};
    }
    double score = model_is_classic(model)
                       ? classic_deviate(classic_limit(model, rank, alpha), rank)
                       : normal_deviate(log(alpha / model_test_count(model)));
    return (Limit){score, alpha,
                   fmax(alpha, alpha == model->alpha ? model->summary.held_out_rate : 0),
                   rule_of(model)};
}

bool model_flags(const Model *model, const Limit *limit, RowScore score) {
    if (score.cells == 0)
        return false;
    /* A classic score only approximates the p-value across different counts of cells. */
    if (model_is_classic(model) && score.cells != model->summary.rank)
        return classic_log_p(model, score.d2, score.cells) < log(limit->p_value);
    return score.score > limit->score;
}

double model_distance_at(const Model *model, const Component *component, double score) {
    return model_is_classic(model) ? classic_distance(score, MAX(model->summary.rank, 1))
                                   : calibration_statistic(component->distance, score);
}

double model_limit_d2(const Model *model, const Limit *limit, int mode) {
    if (model_is_classic(model))
        return classic_limit(model, MAX(model->summary.rank, 1), limit->p_value);
    const Component *component = model->mixture.components;
    while (component->mode != mode)
        component++;
    return model_distance_at(model, component, limit->score);
}

void model_judge(const Model *model, const Limit *limit, const RowScore *scores, RowRange rows,
                 Bitmap *outliers) {
    for (int64_t row = rows.first; row < rows.end; row++)
        if (model_flags(model, limit, scores[row - rows.first]))
            bitmap_add(outliers, row);
}
