#include "model/learn/cells.h"

#include <string.h>

enum {
    TRAINING_POINTS = 4096,
    POINTS_PER_CELL = 20,
    LLOYD_STEPS = 5,
    CHUNK = 256,
    FEWEST_TO_TOUCH = 8, /* a smaller cell is strays, which could bridge two islands */
    FEWEST_ON_BORDER = 2
};

/* Cells touch if this share of the smaller one lies in the fifth of the way between their centres
 * that is nearest the middle. Slices of one cloud have ten times as much there. */
static const double BORDER_WIDTH = 0.2, BORDER_SHARE = 0.01;

typedef struct {
    const AlgebraKernels *kernels;
    const Range *ranges;
    int dims, count;
    AffineMap map; /* each output is the squared distance to a centre, less the point's own norm */
    double *sums;  /* by cell and coordinate */
    Points scaled, distances;
    double norms[CHUNK];
    int nearest[CHUNK], second[CHUNK];
    int size[MOST_CELLS], border[MOST_CELLS][MOST_CELLS];
} Means;

/* Clipped, so that a spike stays with its neighbours. */
static double scale(Range range, double z) {
    double per_range = range.high > range.low ? 1 / (range.high - range.low) : 0;
    double raised = MAX(z, range.low);
    return MIN(raised, range.high) * per_range;
}

static double *weights_of(const Means *means, int cell) {
    return means->map.weights + (size_t)cell * (size_t)means->dims;
}

static void place_centre(Means *means, int cell, const double *sums, int count) {
    double *weights = weights_of(means, cell);
    for (int j = 0; j < means->dims; j++)
        weights[j] = -2 * sums[j] / count;
    means->map.bias[cell] = means->kernels->dot(weights, weights, means->dims) / 4;
}

static double distance_to(const Means *means, int cell, int i) {
    return points_column(&means->distances, cell)[i];
}

/* Finds the two nearest centres of a chunk of points; returns how many points it has. */
static int assign_chunk(Means *means, const Points *points, int first) {
    Points part = points_part(points, first, CHUNK);
    for (int j = 0; j < means->dims; j++) {
        double *restrict scaled = points_column(&means->scaled, j);
        const double *z = points_column(&part, j);
        Range range = means->ranges[j];
        for (int i = 0; i < part.count; i++)
            scaled[i] = scale(range, z[i]);
    }
    means->map.outputs = means->count;
    means->kernels->apply(&means->map, means->scaled.z, means->scaled.stride, part.count,
                          means->norms, means->distances.z);
    for (int i = 0; i < part.count; i++) {
        int nearest = 0, second = 0;
        double least = INFINITY, next = INFINITY;
        for (int cell = 0; cell < means->count; cell++) {
            double distance = distance_to(means, cell, i);
            second = distance < least ? nearest : distance < next ? cell : second;
            nearest = distance < least ? cell : nearest;
            next = MIN(next, MAX(distance, least));
            least = MIN(least, distance);
        }
        means->nearest[i] = nearest;
        means->second[i] = second;
    }
    return part.count;
}

static void add_centre(Means *means, const Points *points, int i) {
    for (int j = 0; j < means->dims; j++)
        means->sums[j] = scale(means->ranges[j], points_column(points, j)[i]);
    place_centre(means, means->count++, means->sums, 1);
}

/* Arthur and Vassilvitskii's k-means++, with the golden ratio's multiples for its random numbers
 * and a few centres to a round. `weight` has room for each point. */
static void seed(Means *means, const Points *points, int wanted, double *weight) {
    add_centre(means, points, points->count / 2);
    while (means->count < wanted) {
        double total = 0;
        for (int first = 0; first < points->count; first += CHUNK) {
            int count = assign_chunk(means, points, first);
            for (int i = 0; i < count; i++)
                weight[first + i] = distance_to(means, means->nearest[i], i);
            for (int j = 0; j < means->dims; j++)
                for (int i = 0; i < count; i++)
                    weight[first + i] +=
                        points_column(&means->scaled, j)[i] * points_column(&means->scaled, j)[i];
            for (int i = first; i < first + count; i++)
                weight[i] = total += fmax(weight[i], 0);
        }
        for (int end = MIN(means->count + TILE_OUTPUTS, wanted); means->count < end;) {
            double target = fmod(means->count * GOLDEN_FRACTION, 1) * total;
            int i = 0;
            while (weight[i] < target)
                i++;
            add_centre(means, points, i);
        }
    }
}

static void lloyd_step(Means *means, const Points *points) {
    size_t dims = (size_t)means->dims;
    int size[MOST_CELLS] = {0};
    memset(means->sums, 0, MOST_CELLS * dims * sizeof(double));
    for (int first = 0; first < points->count; first += CHUNK) {
        int count = assign_chunk(means, points, first);
        for (int i = 0; i < count; i++) {
            size[means->nearest[i]]++;
            for (int j = 0; j < means->dims; j++)
                means->sums[(size_t)means->nearest[i] * dims + j] +=
                    points_column(&means->scaled, j)[i];
        }
    }
    for (int cell = 0; cell < means->count; cell++)
        if (size[cell] > 0)
            place_centre(means, cell, means->sums + (size_t)cell * dims, size[cell]);
}

static void assign_all(Means *means, const Points *points, uint8_t *cell) {
    double apart[MOST_CELLS][MOST_CELLS];
    for (int a = 0; a < means->count; a++)
        for (int b = 0; b < means->count; b++)
            apart[a][b] =
                means->map.bias[a] + means->map.bias[b] -
                means->kernels->dot(weights_of(means, a), weights_of(means, b), means->dims) / 2;
    for (int first = 0; first < points->count; first += CHUNK) {
        int count = assign_chunk(means, points, first);
        for (int i = 0; i < count; i++) {
            int a = means->nearest[i], b = means->second[i];
            cell[first + i] = (uint8_t)a;
            means->size[a]++;
            means->border[a][b] +=
                distance_to(means, b, i) - distance_to(means, a, i) < BORDER_WIDTH * apart[a][b];
        }
    }
}

static bool touch(const Means *means, int a, int b) {
    int smaller = MIN(means->size[a], means->size[b]);
    return smaller >= FEWEST_TO_TOUCH && means->border[a][b] + means->border[b][a] >=
                                             fmax(FEWEST_ON_BORDER, BORDER_SHARE * smaller);
}

/* Gives `cell` and all that it reaches the label; returns their points. */
static int flood(const Means *means, int cell, int label, int *labels) {
    int size = means->size[cell];
    labels[cell] = label;
    for (int other = 0; other < means->count; other++)
        if (labels[other] == NONE && touch(means, cell, other))
            size += flood(means, other, label, labels);
    return size;
}

static void find_islands(const Means *means, Cells *cells) {
    int labels[MOST_CELLS], sizes[MOST_CELLS], count = 0;
    for (int cell = 0; cell < means->count; cell++)
        labels[cell] = NONE;
    for (int cell = 0; cell < means->count; cell++)
        if (labels[cell] == NONE) {
            sizes[count] = flood(means, cell, count, labels);
            count++;
        }
    cells->island_count = count;
    for (int cell = 0; cell < means->count; cell++) {
        int label = labels[cell], rank = 0;
        for (int other = 0; other < count; other++)
            rank += sizes[other] > sizes[label] || (sizes[other] == sizes[label] && other < label);
        cells->island[cell] = rank;
        cells->island_size[rank] = sizes[label];
    }
}

bool cells_find(const AlgebraKernels *kernels, const Points *points, const Range *ranges,
                Cells *cells, Arena *arena) {
    int dims = points->dims;
    *cells = (Cells){.count = CLAMP(points->count / POINTS_PER_CELL, 1, MOST_CELLS),
                     .cell = NEW(arena, uint8_t, points->count)};
    Arena scratch = {0};
    Means means = {kernels, ranges, dims, .sums = NEW(&scratch, double, (size_t)MOST_CELLS *dims)};
    Points training;
    points_thin(points, TRAINING_POINTS, &training, &scratch);
    affine_init(&means.map, dims, MOST_CELLS, &scratch);
    points_init(&means.scaled, dims, CHUNK, &scratch);
    points_init(&means.distances, MOST_CELLS, CHUNK, &scratch);
    double *weight = NEW(&scratch, double, TRAINING_POINTS);
    bool ok = !scratch.failed && !arena->failed;
    if (ok) {
        seed(&means, &training, cells->count, weight);
        for (int step = 0; step < LLOYD_STEPS; step++)
            lloyd_step(&means, &training);
        assign_all(&means, points, cells->cell);
        find_islands(&means, cells);
    }
    arena_free(&scratch);
    return ok;
}
