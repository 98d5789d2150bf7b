/* Rows as the model sees them: one standardised coordinate for each column that it uses. */
#pragma once

#include <math.h>

#include "base/arena.h"
#include "kernels/algebra.h"

/* A missing cell is stored as -0.0: arithmetic takes it for the column's centre, so the kernels
 * need no special case, and it can still be told from a reading. */
static inline bool is_absent(double z) {
    return z == 0 && signbit(z);
}

typedef struct {
    int dims, count;
    size_t stride;
    double *z;      /* column by column */
    double *absent; /* each point's count of missing cells */
} Points;

bool points_init(Points *points, int dims, int capacity, Arena *arena);

static inline double *points_column(const Points *points, int j) {
    return points->z + (size_t)j * points->stride;
}

/* A window on `count` points; `first` is a multiple of TILE_POINTS. */
Points points_part(const Points *points, int first, int count);

/* Replaces `to` by the chosen points of `from`. */
void points_gather(Points *to, const Points *from, const int *chosen, int count);
void points_get(const Points *points, int i, double *z);

bool affine_init(AffineMap *map, int inputs, int outputs, Arena *arena);
