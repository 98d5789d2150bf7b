/* Who was suspected in a set of outlier rows, and of what, in constant space. */
#pragma once

#include "explain/outlier.h"

typedef enum { DIRECTION_HIGH, DIRECTION_LOW, DIRECTION_MIXED } Direction;

/* One column's part in the rows where it is a suspect. */
typedef struct {
    int column;
    int64_t rows;
    int64_t high, low;          /* of those, the rows that read above or below an expected value */
    double weight;              /* rows, counting for less where it is not the main suspect */
    double log_sizes, readings; /* sums */
} TallyEntry;

enum { MOST_ENTRIES = 12 };

/* `SuspectTally tally = {0}` is an empty one. */
typedef struct {
    TallyEntry entries[MOST_ENTRIES];
    int count;
    int64_t rows, widespread_rows;
} SuspectTally;

/* For so many rows that all have this blame. */
void tally_add_blame(SuspectTally *tally, const Blame *blame, int64_t rows);
void tally_merge(SuspectTally *tally, const SuspectTally *other);

/* The suspects that the rows have in common, the main one first. One that never differs from an
 * expected value has a mixed direction, and NaN for its size. */
typedef struct {
    int count;
    int columns[MOST_SUSPECTS];
    Direction directions[MOST_SUSPECTS];
    double sizes[MOST_SUSPECTS]; /* typical reading less expected value; unsigned if mixed */
    double reading;              /* the main suspect's mean */
    bool widespread;             /* no few columns account for the rows; these lead */
} CommonSuspects;

CommonSuspects tally_common(const SuspectTally *tally);
