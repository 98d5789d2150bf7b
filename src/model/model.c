#include <stdlib.h>
#include <string.h>

#include "math/tails.h"
#include "model/fitted.h"

bool model_fit(const Job *job, const Options *options, const Training *training, Model **out,
               Error *error) {
    Model *model = calloc(1, sizeof *model);
    if (!model)
        return FAIL_MEMORY(error);
    model->width = training->sample->width;
    model->summary.method = options->method;
    model->alpha = options->alpha > 0                  ? options->alpha
                   : options->method == METHOD_CLASSIC ? 0.05
                                                       : 1e-7;
    if (!classic_fit(job, options, training, model, error)) {
        model_free(model);
        return false;
    }
    int *columns = NEW(&model->arena, int, model->space.dims);
    Mode *mode = NEW(&model->arena, Mode, 1);
    if (model->arena.failed) {
        model_free(model);
        return FAIL_MEMORY(error);
    }
    for (int j = 0; j < model->space.dims; j++)
        columns[j] = model->space.axes[j].column;
    model->summary.columns = columns;
    model->summary.column_count = model->space.dims;
    model->summary.rank = model->locals[0].gaussian.whiten.outputs;
    *mode = (Mode){.name = "all rows", .rank = model->summary.rank};
    model->summary.modes = mode;
    model->summary.mode_count = 1;
    *out = model;
    return true;
}

void model_free(Model *model) {
    if (model)
        arena_free(&model->arena);
    free(model);
}

const ModelSummary *model_summary(const Model *model) {
    return &model->summary;
}

double score_of(double d2, int cells) {
    double v = 2.0 / (9 * cells);
    return cells > 0 ? (cbrt(d2 / cells) - 1 + v) / sqrt(v) : 0;
}

double model_log_p(const Model *model, RowScore score) {
    double n = (double)model->summary.fitted_rows, r = score.cells;
    return r > 0 ? log_beta_tail(n * score.d2 / ((n - 1) * (n - 1)), r / 2, (n - r - 1) / 2) : 0;
}

bool model_judge(const Model *model, const Spool *scores, Limit *limit, Bitmap *outliers,
                 Error *error) {
    *limit = (Limit){normal_deviate(log(model->alpha)), model->alpha, "a fixed rate for each row"};
    for (int64_t row = 0; row < scores->count; row++) {
        RowScore score;
        if (!spool_read(scores, row, 1, &score, error))
            return false;
        if (score.score > limit->score)
            bitmap_add(outliers, row);
    }
    return true;
}

double model_limit_d2(const Model *model, const Limit *limit, int mode) {
    int cells = model->summary.modes[mode].rank;
    double v = 2.0 / (9 * MAX(cells, 1));
    return cells * pow(limit->score * sqrt(v) + 1 - v, 3);
}

Scorer *scorer_new(const Model *model, Isa isa) {
    Scorer *scorer = calloc(1, sizeof *scorer);
    if (!scorer)
        return NULL;
    int rows = block_rows_for(model->width), dims = model->space.dims;
    scorer->model = model;
    scorer->d2 = NEW(&scorer->arena, double, rows);
    points_init(&scorer->points, dims, rows, &scorer->arena);
    if (residual_init(&scorer->residual, dims, KERNELS_FOR(algebra_kernels, isa), &scorer->arena))
        return scorer;
    scorer_free(scorer);
    return NULL;
}

void scorer_free(Scorer *scorer) {
    if (scorer)
        arena_free(&scorer->arena);
    free(scorer);
}

void scorer_score(Scorer *scorer, const Block *block, RowScore *scores) {
    const Gaussian *gaussian = &scorer->model->locals[0].gaussian;
    space_project(&scorer->model->space, scorer->residual.kernels, block, &scorer->points);
    gaussian_distances(gaussian, &scorer->points, &scorer->residual, scorer->d2);
    for (int i = 0; i < block->count; i++) {
        int cells = MAX(gaussian->whiten.outputs - (int)scorer->points.absent[i], 0);
        scores[i] = (RowScore){(float)score_of(scorer->d2[i], cells), (float)scorer->d2[i],
                               (uint16_t)cells, 0, 0};
    }
}

void scorer_expect(Scorer *scorer, const Block *block, int i, RowScore score, const Limit *limit,
                   Suspect *columns) {
    (void)limit;
    const Model *model = scorer->model;
    Block row = *block;
    row.cells += i;
    row.count = 1;
    space_project(&model->space, scorer->residual.kernels, &row, &scorer->points);
    for (int j = 0; j < block->width; j++)
        columns[j] = (Suspect){j, block_column(block, j)[i], NAN, 0};
    const Gaussian *gaussian = &model->locals[0].gaussian;
    for (int j = 0; j < model->space.dims; j++) {
        Suspect *suspect = &columns[model->space.axes[j].column];
        residual_start(&scorer->residual, gaussian, &scorer->points, 0);
        if (!isnan(suspect->value))
            suspect->share = residual_free_cell(&scorer->residual, j) / score.d2;
        residual_settle(&scorer->residual);
        suspect->expected =
            axis_value(&model->space.axes[j], gaussian->mean[j] + scorer->residual.offset[j]);
    }
}

void scorer_blame(Scorer *scorer, const Block *block, int i, RowScore score, const Limit *limit,
                  Blame *blame) {
    *blame = (Blame){0};
    Suspect *columns = calloc((size_t)block->width, sizeof *columns);
    if (!columns)
        return;
    scorer_expect(scorer, block, i, score, limit, columns);
    for (int j = 0; j < block->width; j++)
        if (columns[j].share > blame->suspects[0].share)
            *blame = (Blame){.suspects = {columns[j]}, .count = 1};
    free(columns);
}
