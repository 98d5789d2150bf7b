/* Elapsed time in a table that comes in several files. */
#pragma once

#include "table/source.h"

/* Sets the time column of `schema`, on which the parts agree, to one of elapsed time or to NONE.
 * It looks at the rows that would be looked at in one file, so the answer is the same. */
bool elapsed_find(Source *const *parts, int count, Schema *schema, Error *error);
