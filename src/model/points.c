#include "model/points.h"

#include <string.h>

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

int points_thin(const Points *points, int most, Points *thinned, Arena *arena) {
    *thinned = *points;
    if (points->count <= most)
        return 1;
    int step = CEIL_DIV(points->count, most) | 1; /* odd, so as not to fall in step with runs */
    int count = CEIL_DIV(points->count, step);
    int *chosen = NEW(arena, int, count);
    if (!points_init(thinned, points->dims, count, arena))
        return 0;
    for (int i = 0; i < count; i++)
        chosen[i] = i * step;
    points_gather(thinned, points, chosen, count);
    return step;
}

bool affine_init(AffineMap *map, int inputs, int outputs, Arena *arena) {
    size_t padded = (size_t)ROUND_UP(outputs, TILE_OUTPUTS);
    *map = (AffineMap){.weights = NEW(arena, double, (size_t)inputs *padded),
                       .bias = NEW(arena, double, padded),
                       .inputs = inputs,
                       .outputs = outputs};
    return !arena->failed;
}

void points_assign(Points *to, const Points *from) {
    size_t bytes = (size_t)from->count * sizeof(double);
    to->count = from->count;
    memcpy(to->absent, from->absent, bytes);
    for (int j = 0; j < from->dims; j++)
        memcpy(points_column(to, j), points_column(from, j), bytes);
}

bool points_copy(const Points *points, Points *copy, Arena *arena) {
    if (!points_init(copy, points->dims, points->count, arena))
        return false;
    points_assign(copy, points);
    return true;
}
