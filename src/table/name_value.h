/* One lot is 0050 in one file and 50 in another, once a spreadsheet has saved it. */
#pragma once

#include "base/options.h"

/* The number or date that a name spells; NaN if neither, or if a double cannot hold its digits. */
double name_value(const char *name, DateOrder order);
