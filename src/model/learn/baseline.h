/* What turns a fitted model into a baseline for rows that it has not seen. */
#pragma once

#include "model/learn/learner.h"

/* Stops watching the level of columns that drift, sets the limits by blocked cross-validation and,
 * for rows in time order, learns their habits. */
bool baseline_validate(Learner *learner);
