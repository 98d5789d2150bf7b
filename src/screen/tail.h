/* How far a level's own tail can be expected to jump.
 *
 * The null hypothesis is the worst that is ordinary: a power-law tail. There, the logarithm of the
 * distance from the centre has exponential spacings, and the r-th from the end has mean g / r
 * (Renyi 1953). g is estimated from the values further in (Hill 1975), which makes the ratio an F
 * statistic. Neighbouring rows that move together count as one (Leadbetter's extremal index). */
#pragma once

#include "screen/levels.h"

typedef enum { DOWNWARD = -1, UPWARD = 1 } Direction;

/* A column of the sample, in row order. */
typedef struct {
    const double *values;
    const int64_t *rows;
    int count;
    double step;
    double share; /* of the table's values that are in the sample */
} SampleColumn;

typedef struct {
    const ColumnLevel *level;
    const SampleColumn *sample;
    Direction direction;
    double clump; /* rows in a typical visit to the tail */
    double shift; /* distances are measured from this far behind the centre */
    /* A level of one value has no tail to learn from. This is how far the column usually moves
     * from it, or 0 if any move is a jump. */
    double usual_move;
} Tail;

Tail tail_of(const ColumnLevel *level, const SampleColumn *sample, Direction direction,
             double usual_move);

/* The widest gap that is plausible between `edge` and `beyond` values further out. */
double tail_widest_gap(const Tail *tail, double edge, int64_t beyond);
