/* Judging new rows against a baseline: a model that was fitted with `for_new_rows`. A verdict
 * depends on the model, the row and the rows before it, and on nothing else. */
#pragma once

#include "model/model.h"

/* One for each column of the table, or NULL unless the model is for new rows. */
const Fence *model_fences(const Model *model);

/* Whether the baseline's rows were in time order. */
bool model_is_in_order(const Model *model);

/* The limit that was set on the baseline, at the rate `alpha` or, for 0, at the model's own. */
Limit model_fixed_limit(const Model *model, double alpha);

/* Whether a row is an outlier at the system level under a fixed limit. */
bool model_flags(const Model *model, const Limit *limit, RowScore score);

/* The evidence that builds up along one series of rows. It has none unless the baseline was in
 * time order. */
typedef struct History History;
History *history_new(const Model *model, Isa isa); /* NULL if memory runs out */
void history_free(History *history);

/* Raises the scores of the rows that `scorer` has scored since it was last weighed, which are at
 * most pass_batch_rows(width), and are next in the series. Costs far less than scoring did, so it
 * can be a pass's ordered commit. */
void history_weigh(History *history, Scorer *scorer, RowScore *scores, int count);
