/* What `compare` finds. */
#pragma once

#include "base/options.h"
#include "explain/differences.h"

typedef enum { COMPARED_TABLES, COMPARED_PERIODS, COMPARED_GROUPS } Compared;

/* The rows that a side lies between, and their times or NaN; the earliest first. */
typedef struct {
    int64_t first_row, last_row;
    double start, end;
} SideExtent;

typedef struct {
    Compared what;
    SideExtent *extents;
    TextList names;       /* of the tables, periods or groups */
    const int64_t *rows;  /* in each; for groups, estimated from the sample of a large table */
    TextList unshared[2]; /* columns that only the first table or period has, or only the second */
    TextList too_small;   /* groups that are left out */
    int column_count;     /* that were compared */
    Difference *differences; /* the largest first; their columns are the first table's */
    int difference_count;
    Difference misses[NEAREST_MISSES]; /* if there is none */
    int miss_count;
} ComparisonFindings;
