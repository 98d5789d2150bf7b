/* How far a level's own tail can be expected to jump.
 *
 * The null hypothesis is the worst that is ordinary: a power-law tail. There, the logarithm of the
 * distance from the centre has exponential spacings, and the r-th from the end has mean g / r
 * (Renyi 1953, "On the theory of order statistics"). g is the Hill estimator of the values further
 * in (Hill 1975, Annals of Statistics 3), which makes the ratio an F statistic. Neighbouring rows
 * that move together count as one, by the extremal index (Leadbetter et al. 1983). A gap costs one
 * logarithm for each value that g is estimated from. */
#pragma once

#include "screen/levels.h"

typedef enum { LOWER_TAIL = -1, UPPER_TAIL = 1 } TailSide;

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
    TailSide side;
    double cluster_size; /* rows in a typical visit to the tail: 1 / the extremal index */
    double shift;        /* distances are measured from this far behind the centre */
    /* A level of one value has no tail to learn from. This is how far the column usually moves
     * from it, or 0 if any move is a jump. */
    double usual_move;
} Tail;

Tail tail_of(const ColumnLevel *level, const SampleColumn *sample, TailSide side,
             double usual_move);

/* The widest gap that is plausible between `edge` and `beyond` values further out. */
double tail_widest_gap(const Tail *tail, double edge, int64_t beyond);
