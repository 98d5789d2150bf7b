/* Outlier rows that are close in time are an event; events that look alike are a fault. */
#pragma once

#include "explain/outlier.h"

typedef enum { DIRECTION_HIGH, DIRECTION_LOW, DIRECTION_MIXED } Direction;

typedef struct {
    int64_t first_row, last_row, peak_row;
    double start, end; /* NaN without a time column */
    int64_t rows;      /* outliers among them */
    double peak;       /* the highest score */
    int columns[MOST_SUSPECTS];
    int column_count;
    int fault; /* its place among the faults, or NONE if that is not listed */
} Event;

typedef struct {
    int columns[MOST_SUSPECTS]; /* the main suspect first */
    int column_count;
    Direction direction;
    double size;    /* typical reading less expected value of the main suspect, in its units */
    double reading; /* its typical reading */
    int64_t rows, events;
    int64_t first_row, last_row;
    double start, end, seconds; /* seconds in all; NaN without a time column */
    /* Above 0 for the one entry that sums up scattered one-row faults: how many sensors have
     * them. That entry lists no columns. */
    int scattered_columns;
} Fault;
