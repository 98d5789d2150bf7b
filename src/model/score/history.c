/* Steps each kind of evidence that builds up along the series, in the order of the rows. */
#include <stdlib.h>

#include "model/monitor.h"
#include "model/score/scorer.h"

struct History {
    const Model *model;
    const HistoryKernels *kernels;
    Block last;
    Jumps jumps;
    Ewma ewma;
    Digest *digest; /* or NULL */
    Arena arena;
};

History *history_new(const Model *model, Isa isa) {
    History *history = calloc(1, sizeof *history);
    if (!history)
        return NULL;
    history->model = model;
    history->kernels = KERNELS_FOR(history_kernels, isa);
    jumps_init(&history->jumps, model, &history->arena);
    ewma_init(&history->ewma, &model->chart, model->signals.count, &history->arena);
    if (block_init(&history->last, model->width, 1, &history->arena)) {
        history->last.count = 1;
        return history;
    }
    history_free(history);
    return NULL;
}

void history_free(History *history) {
    if (!history)
        return;
    jumps_free(&history->jumps);
    arena_free(&history->arena);
    free(history);
}

void history_feed(History *history, Digest *digest) {
    history->digest = digest;
}

void history_weigh(History *history, Scorer *scorer, int first, int end, RowScore *scores) {
    const Model *model = history->model;
    size_t stride = (size_t)ewma_stride(model->signals.count);
    if (first == end)
        return;
    if (first == 0 && history->jumps.rows > 0)
        scorer_rejoin(scorer, &history->last, scores);
    for (int i = first; i < end; i++) {
        RowScore own = scores[i];
        Evidence jump = jumps_step(&history->jumps, scorer->jumps[i], &scores[i]);
        combine(&scores[i], jump);
        if (model->chart.smoothing > 0 &&
            ewma_step(&history->ewma, &model->chart, &model->mixture, history->kernels,
                      scorer->errors + i * stride, own))
            combine(&scores[i], ewma_evidence(&history->ewma, &model->chart, model->signals.count,
                                              own.score, model->limit));
    }
    if (end < scorer->pending)
        return;
    if (history->digest)
        digest_append(history->digest, &scorer->draft, scores);
    block_copy_row(&history->last, 0, &scorer->last, 0);
    scorer->pending = 0;
}

bool history_revise(const History *history, Spool *scores, Bitmap *outliers, Error *error) {
    return jumps_revise(&history->jumps, scores, outliers, error);
}

/* A category's code differs from table to table, so it is kept as its group. */
static void exchange_last_row(History *history, Tape *tape) {
    const Model *model = history->model;
    const Groups *groups = &model->groups;
    double time = model->time == NONE ? NAN : *block_column(&history->last, model->time);
    int64_t group = groups_find(groups, &history->last, 0);
    tape_double(tape, &time);
    tape_count(tape, &group, NONE, groups->count - 1);
    if (model->time != NONE)
        *block_column(&history->last, model->time) = time;
    if (groups->column != NONE && tape->restoring)
        *block_column(&history->last, groups->column) = group == NONE ? NAN : groups->values[group];
    for (const Signal *signal = model->signals.items;
         signal < model->signals.items + model->signals.count; signal++) {
        double *cell = block_column(&history->last, signal->column);
        *cell = signal->is_muted ? NAN : *cell;
        tape_double(tape, cell);
    }
}

void history_exchange(History *history, Tape *tape) {
    tape_count(tape, &history->jumps.rows, 0, TAPE_MOST);
    tape_flag(tape, &history->jumps.was_outlier);
    tape_flag(tape, &history->ewma.was_notable);
    tape_float(tape, &history->ewma.distance);
    for (int j = 0; j < history->model->signals.count; j++) {
        tape_float(tape, &history->ewma.errors[j]);
        tape_float(tape, &history->jumps.openings[j].jump.size);
        tape_count(tape, &history->jumps.openings[j].place, 0, history->jumps.rows);
    }
    exchange_last_row(history, tape);
}
