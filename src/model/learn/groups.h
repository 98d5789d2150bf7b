/* Modes that a column spells out, such as a recipe or the controller's step. */
#pragma once

#include "model/learn/learner.h"

/* Sets the model's groups from the column that the user names. */
bool groups_given(Learner *learner, const char *name);

/* Sets them from the column that best explains where rows lie in `whole`, if any does. */
bool groups_search(Learner *learner, const Local *whole);
