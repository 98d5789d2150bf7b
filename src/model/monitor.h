/* Judging new rows against a baseline: a model that was fitted with `for_new_rows`. A verdict
 * depends on the model, the row and the rows before it, and on nothing else. */
#pragma once

#include "base/tape.h"
#include "model/model.h"

/* One for each column of the table, or NULL unless the model is for new rows. */
const Fence *model_fences(const Model *model);

/* Whether the baseline's rows were in time order. */
bool model_is_in_order(const Model *model);

/* The column by whose values the rows are judged apart, or NONE; and those values. */
int model_groups(const Model *model, const double **values, int *count);

/* One for each column, or NULL. Those that are set must outlive the model, and be set before it
 * scores. */
const Limits *model_limits(const Model *model);
void model_set_limits(Model *model, const Limits *limits);

/* Tells it that one in `spacing` of the table's rows is to be judged. Without a time column, rows
 * that lie much further apart than that are no neighbours. */
void model_set_spacing(Model *model, int64_t spacing);

/* From now on these columns count as missing, and are not read. False if that leaves no signal. */
bool model_mute(Model *model, const bool *muted);

/* Saves or restores all that a history has built up. */
void history_exchange(History *history, Tape *tape);
