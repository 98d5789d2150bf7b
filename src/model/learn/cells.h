/* A coarse map of where points lie: small k-means cells, and the islands that touching cells form.
 * One cloud, however long or curved, is one island. */
#pragma once

#include "model/cloud/points.h"

enum { MOST_CELLS = 36 };

/* The usual range of a coordinate, which k-means scales it by. An empty one leaves it out. */
typedef struct {
    double low, high;
} Range;

typedef struct {
    int count;
    uint8_t *cell;          /* by point */
    int island[MOST_CELLS]; /* numbered from the largest */
    int island_count;
    int island_size[MOST_CELLS];
} Cells;

/* False if memory runs out. */
bool cells_find(const AlgebraKernels *kernels, const Points *points, const Range *ranges,
                Cells *cells, Arena *arena);
