/* The caller's own columns, which may lie across the rows of a matrix. */
#pragma once

#include "input/memory/batches.h"

/* Checks a column, describes it to the table as the one at `index`, and gives its cells. */
bool strided_describe(Batches *table, int index, const astray_column *column, int64_t rows,
                      Array *array, Error *error);
