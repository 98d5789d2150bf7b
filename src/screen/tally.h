/* Each column's distinct values with their counts, by external sort: values gather in memory, go
 * to a spool in sorted runs, and are merged one column at a time. */
#pragma once

#include "base/spool.h"

typedef struct {
    double value;
    int64_t count;
} Distinct;

typedef struct Tally Tally;

/* NULL if memory runs out. */
Tally *tally_new(int width, size_t memory);
void tally_free(Tally *tally);

/* The values may not be NaN. */
bool tally_add(Tally *tally, int column, const double *values, int64_t count, Error *error);
/* After the last value: spools what is left and frees the room that it took. */
bool tally_close(Tally *tally, Error *error);

/* Appends a column's Distinct records, ascending. Several threads may call it at once. */
bool tally_merge(const Tally *tally, int column, Spool *distinct, Error *error);

/* Likewise, for values that are already sorted. */
bool tally_sorted(const double *sorted, int64_t count, Spool *distinct, Error *error);
