/* Units that are multiples of one another, such as W and kW. */
#pragma once

#include "input/cells/cells.h"

/* Whether this is a unit that has multiples. */
bool unit_is_scalable(Text unit);

/* What a number in `from` is multiplied by to be in `to`; 0 if they measure different things. */
double unit_factor(Text from, Text to);

/* Whether both are given, and are more than two spellings of one, as degC and °C are. */
bool units_differ(const char *a, const char *b);
