/* Each column's distinct values with their counts, by external sort: values gather in memory, go
 * to a spool in sorted runs, and are merged one column at a time. */
#pragma once

#include "base/spool.h"

typedef struct {
    double value;
    int64_t count;
} Distinct;

typedef struct Sorter Sorter;

/* NULL if memory runs out. */
Sorter *sorter_new(int width, size_t memory);
void sorter_free(Sorter *sorter);

/* The values may not be NaN. */
bool sorter_add(Sorter *sorter, int column, const double *values, int64_t count, Error *error);
/* After the last value: spools what is left and frees the room that it took. */
bool sorter_close(Sorter *sorter, Error *error);

/* Appends a column's Distinct records, ascending. Several threads may call it at once. */
bool sorter_merge(const Sorter *sorter, int column, Spool *distinct, Error *error);

/* Likewise, for values that are already sorted. */
bool distinct_from_sorted(const double *sorted, int64_t count, Spool *distinct, Error *error);
