#include "model/points.h"

enum { CACHE_LINE = 8 };

bool points_init(Points *points, int dims, int capacity, Arena *arena) {
    size_t stride = (size_t)ROUND_UP(capacity, TILE_POINTS) + CACHE_LINE;
    *points = (Points){.dims = dims,
                       .stride = stride,
                       .z = NEW(arena, double, (size_t)dims *stride),
                       .absent = NEW(arena, double, stride)};
    return !arena->failed;
}

Points points_part(const Points *points, int first, int count) {
    return (Points){points->dims, MIN(count, points->count - first), points->stride,
                    points->z + first, points->absent + first};
}

static void gather(double *to, const double *from, const int *chosen, int count) {
    for (int i = 0; i < count; i++)
        to[i] = from[chosen[i]];
}

void points_gather(Points *to, const Points *from, const int *chosen, int count) {
    for (int j = 0; j < from->dims; j++)
        gather(points_column(to, j), points_column(from, j), chosen, count);
    gather(to->absent, from->absent, chosen, count);
    to->count = count;
}

void points_get(const Points *points, int i, double *z) {
    for (int j = 0; j < points->dims; j++)
        z[j] = points_column(points, j)[i];
}

bool affine_init(AffineMap *map, int inputs, int outputs, Arena *arena) {
    size_t padded = (size_t)ROUND_UP(outputs, TILE_OUTPUTS);
    *map = (AffineMap){.weights = NEW(arena, double, (size_t)inputs *padded),
                       .bias = NEW(arena, double, padded),
                       .inputs = inputs,
                       .outputs = outputs};
    return !arena->failed;
}
