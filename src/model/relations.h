/* Columns that are constant or follow from others, which is why a covariance comes out singular. */
#pragma once

#include "model/fitted.h"

/* The local's independent signals. */
int relations_rank(const Local *local);

/* Sets the model's relations and followers from one fit to all of its rows. Of the columns in a
 * relation, the last is the one that follows. False if memory runs out. */
bool relations_find(Model *model, const Local *whole);

/* The same for the classic model, in which only exact relations count. */
bool relations_find_exact(Model *model);
