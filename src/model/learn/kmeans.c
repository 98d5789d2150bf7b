#include "model/learn/kmeans.h"

#include <string.h>

#include "model/mixture/mixture.h"

enum { POWER_STEPS = 8, LLOYD_STEPS = 3, CHUNK = 256 };

/* A run of the points, which are kept in the order of their parts. */
typedef struct {
    int first, count;
    double squares; /* about its mean */
} Part;

typedef struct {
    const AlgebraKernels *kernels;
    Points points, distances;
    int *places; /* among the caller's points */
    int *owners;
    Part parts[MOST_COMPONENTS];
    int count;
    double *axis, *means;  /* by coordinate */
    double *along, *spare; /* by point */
    AffineMap centres;
} Clustering;

static double mean_of(const double *z, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += z[i];
    return sum / count;
}

/* Also leaves each coordinate's mean in `means`, and its sum of squares in `axis`. */
static Part survey_part(const Clustering *clustering, int first, int count) {
    Part part = {first, count, 0};
    for (int j = 0; j < clustering->points.dims; j++) {
        const double *z = points_column(&clustering->points, j) + first;
        double mean = clustering->means[j] = mean_of(z, count);
        clustering->axis[j] = fmax(clustering->kernels->dot(z, z, count) - count * mean * mean, 0);
        part.squares += clustering->axis[j];
    }
    return part;
}

/* Sets `along` to each point's place on the part's main axis, by power iteration. */
static void project_on_main_axis(const Clustering *clustering, Part part) {
    const Points *points = &clustering->points;
    double *restrict along = clustering->along, *axis = clustering->axis;
    survey_part(clustering, part.first, part.count);
    for (int step = 0; step < POWER_STEPS; step++) {
        for (int j = 0; step > 0 && j < points->dims; j++)
            axis[j] =
                clustering->kernels->dot(points_column(points, j) + part.first, along, part.count);
        memset(along, 0, (size_t)part.count * sizeof *along);
        for (int j = 0; j < points->dims; j++) {
            const double *restrict z = points_column(points, j) + part.first;
            double weight = axis[j] / part.squares, mean = clustering->means[j];
            for (int i = 0; i < part.count; i++)
                along[i] += weight * (z[i] - mean);
        }
    }
}

/* Moves the points on the axis's lower side to the front of the part, and returns how many. */
static int sort_by_side(const Clustering *clustering, Part part) {
    int *order = clustering->owners, lower = 0;
    for (int i = 0; i < part.count; i++)
        lower += clustering->along[i] < 0;
    for (int i = 0, front = 0, back = lower; i < part.count; i++)
        order[clustering->along[i] < 0 ? front++ : back++] = i;
    for (int j = 0; j < clustering->points.dims; j++) {
        double *z = points_column(&clustering->points, j) + part.first;
        for (int i = 0; i < part.count; i++)
            clustering->spare[i] = z[order[i]];
        memcpy(z, clustering->spare, (size_t)part.count * sizeof *z);
    }
    for (int i = 0; i < part.count; i++)
        order[i] = clustering->places[part.first + order[i]];
    memcpy(clustering->places + part.first, order, (size_t)part.count * sizeof *order);
    return lower;
}

/* False if no part can be halved. */
static bool halve_widest(Clustering *clustering) {
    Part *widest = clustering->parts;
    for (Part *part = widest; part < clustering->parts + clustering->count; part++)
        widest = part->squares > widest->squares ? part : widest;
    if (!(widest->squares > 0))
        return false;
    project_on_main_axis(clustering, *widest);
    int lower = sort_by_side(clustering, *widest);
    if (lower == 0 || lower == widest->count) {
        widest->squares = 0;
        return true;
    }
    clustering->parts[clustering->count++] =
        survey_part(clustering, widest->first + lower, widest->count - lower);
    *widest = survey_part(clustering, widest->first, lower);
    return true;
}

/* Each output is the squared distance to a centre, less the part that all have in common. */
static void move_centres(Clustering *clustering) {
    const Points *points = &clustering->points;
    AffineMap *centres = &clustering->centres;
    int sizes[MOST_COMPONENTS] = {0};
    for (int i = 0; i < points->count; i++)
        sizes[clustering->owners[i]]++;
    for (int k = 0; k < clustering->count; k++)
        centres->bias[k] = sizes[k] ? 0 : INFINITY;
    for (int j = 0; j < points->dims; j++) {
        double sums[MOST_COMPONENTS] = {0};
        for (int i = 0; i < points->count; i++)
            sums[clustering->owners[i]] += points_column(points, j)[i];
        for (int k = 0; k < clustering->count; k++) {
            double mean = sums[k] / MAX(sizes[k], 1);
            centres->weights[(size_t)k * points->dims + j] = -2 * mean;
            centres->bias[k] += mean * mean;
        }
    }
    centres->outputs = clustering->count;
}

static void assign_nearest(const Clustering *clustering) {
    const Points *distances = &clustering->distances;
    for (int first = 0; first < clustering->points.count; first += CHUNK) {
        Points chunk = points_part(&clustering->points, first, CHUNK);
        for (int j = 0; j < chunk.dims; j++)
            memcpy(points_column(distances, MOST_COMPONENTS + j), points_column(&chunk, j),
                   (size_t)chunk.count * sizeof(double));
        clustering->kernels->apply(&clustering->centres, points_column(distances, MOST_COMPONENTS),
                                   distances->stride, chunk.count, distances->absent, distances->z);
        for (int i = 0; i < chunk.count; i++) {
            int nearest = 0;
            for (int k = 1; k < clustering->count; k++)
                if (points_column(distances, k)[i] < points_column(distances, nearest)[i])
                    nearest = k;
            clustering->owners[first + i] = nearest;
        }
    }
}

static void cluster(Clustering *clustering, int parts, double clip) {
    const Points *points = &clustering->points;
    for (int j = 0; j < points->dims; j++)
        for (double *z = points_column(points, j), *end = z + points->count; z < end; z++)
            *z = CLAMP(*z, -clip, clip);
    clustering->parts[clustering->count++] = survey_part(clustering, 0, points->count);
    while (clustering->count < parts && halve_widest(clustering))
        continue;
    for (int k = 0; k < clustering->count; k++)
        for (int i = 0; i < clustering->parts[k].count; i++)
            clustering->owners[clustering->parts[k].first + i] = k;
    for (int step = 0; step < LLOYD_STEPS && clustering->count > 1; step++) {
        move_centres(clustering);
        assign_nearest(clustering);
    }
}

int kmeans(const AlgebraKernels *kernels, const Points *points, const int *chosen, int count,
           int parts, double clip, int first_label, int *labels) {
    if (count == 0)
        return first_label;
    Arena arena = {0};
    Clustering clustering = {.kernels = kernels,
                             .places = arena_copy(&arena, chosen, (size_t)count, sizeof *chosen),
                             .owners = NEW(&arena, int, count),
                             .axis = NEW(&arena, double, points->dims),
                             .means = NEW(&arena, double, points->dims),
                             .along = NEW(&arena, double, count),
                             .spare = NEW(&arena, double, count)};
    points_init(&clustering.points, points->dims, count, &arena);
    points_init(&clustering.distances, MOST_COMPONENTS + points->dims, CHUNK, &arena);
    bool ok = affine_init(&clustering.centres, points->dims, parts, &arena);
    if (ok) {
        points_gather(&clustering.points, points, chosen, count);
        cluster(&clustering, parts, clip);
        for (int i = 0; i < count; i++)
            labels[clustering.places[i]] = first_label + clustering.owners[i];
    }
    arena_free(&arena);
    return ok ? first_label + clustering.count : NONE;
}
