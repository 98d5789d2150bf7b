/* Names the modes, and says what sets each apart. */
#pragma once

#include "model/learn/learner.h"

/* Takes each local's `mode` as its place within its group, and makes it one of the model's. */
bool describe_modes(Learner *learner);
