/* Modes that show only in the numbers: idling, the phases of a cycle, an unlogged recipe. */
#pragma once

#include "model/learn/learner.h"

/* Adds a group's locals to the model, at most `room` of them. `single` is one fit to all of the
 * group's rows, which is kept unless they fall into modes. */
bool modes_find(Learner *learner, const Subset *rows, const Local *single, int room);
