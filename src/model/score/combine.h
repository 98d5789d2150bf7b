/* The one place where evidence becomes a score. Each kind is learned with the model, keeps its own
 * state, and gives its evidence on a row in one step:
 *
 *     the row's own cells     scorer.c       at once
 *     its remoteness          remoteness.h   at once, if the rows have no order
 *     jumps                   jumps.h        from the row before; excursions in hindsight
 *     the chart               ewma.h         from earlier rows, against a baseline
 *     the recent ranges       recent.h       likewise, for sensors that drift
 *     stretches and context   stretch.h      in hindsight */
#pragma once

#include "model/model.h"

typedef struct {
    float deviate; /* as a normal variable that is as rare */
    int signal;    /* that it points to, or NONE */
    float offset;  /* that signal's reading less its expected value; NaN if the row is to give it */
} Evidence;

static const Evidence NO_EVIDENCE = {-INFINITY, NONE, NAN};

/* The strongest evidence sets the row's deviate, and its suspect. Which that is is a toss-up in
 * ordinary rows, so it is an index and not a branch. */
static inline __attribute__((always_inline)) void combine(RowScore *score, Evidence evidence) {
    int leads = evidence.deviate > score->deviate;
    score->deviate = MAX(evidence.deviate, score->deviate);
    score->score = (float[]){score->score, evidence.deviate}[leads];
    score->lead = (uint16_t[]){score->lead, (uint16_t)(1 + evidence.signal)}[leads];
    score->offset = (float[]){score->offset, evidence.offset}[leads];
}

/* Ranks a row by how unusual its surroundings are, as a normal deviate, as well as by its own. Its
 * own is mostly noise until it nears the limit, so it is cubed. This comes last, and never takes a
 * score across the limit. */
static inline void combine_context(RowScore *score, float context, float limit) {
    const float own_weight = 0.02F, outlier_weight = 2; /* chosen on logs with labelled faults */
    float rank = context + own_weight * score->deviate * score->deviate * score->deviate;
    float short_of_limit = rank * 0.99F * limit / sqrtf(limit * limit + rank * rank);
    float beyond_limit = score->score + outlier_weight * MAX(context, 0);
    if (score->cells > 0)
        score->score = score->score > limit ? beyond_limit : short_of_limit;
}

/* Adds evidence that only later rows gave, for each of some rows that ascend, and adds those that
 * it flags to `outliers`. A row that is an outlier already keeps its own verdict. */
bool combine_in_hindsight(const Model *model, const int64_t *rows, const Evidence *evidence,
                          int count, Spool *scores, Bitmap *outliers, Error *error);
