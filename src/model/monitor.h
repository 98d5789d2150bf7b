/* Judging new rows against a baseline: a model that was fitted with `for_new_rows`. A verdict
 * depends on the model, the row and the rows before it, and on nothing else. */
#pragma once

#include "model/model.h"

/* One for each column of the table, or NULL unless the model is for new rows. */
const Fence *model_fences(const Model *model);

/* Whether the baseline's rows were in time order. */
bool model_is_in_order(const Model *model);
