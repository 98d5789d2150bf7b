/* A row's distance on the cells that it has can be reached from either side: from those cells'
 * covariance, or from the full distance less what freeing the missing cells takes off it, which
 * needs their part of the precision. The cost is the cube of the side's size. */
#include "model/cloud/meter.h"

#include <string.h>

bool meter_init(Meter *meter, int dims, int capacity, Isa isa, Arena *arena) {
    size_t cells = (size_t)(dims + 1) * (size_t)(dims + 2) / 2;
    *meter = (Meter){.algebra = KERNELS_FOR(algebra_kernels, isa),
                     .solver = KERNELS_FOR(system_kernels, isa),
                     .offset = NEW(arena, double, dims),
                     .work = NEW(arena, double, SYSTEMS_AT_ONCE *cells),
                     .order = NEW(arena, int, capacity),
                     .starts = NEW(arena, int, dims + 2)};
    for (int k = 0; k < SYSTEMS_AT_ONCE; k++)
        meter->systems[k] =
            (System){.index = NEW(arena, int, dims), .values = NEW(arena, double, dims)};
    return !arena->failed;
}

/* Orders the points by their count of missing cells, so that systems solved together are of a size.
 * Afterwards `starts[n]` is the place of the first with more than n. */
static void order_by_absence(Meter *meter, const Points *points) {
    int *starts = memset(meter->starts, 0, (size_t)(points->dims + 2) * sizeof(int));
    for (int i = 0; i < points->count; i++)
        starts[(int)points->absent[i] + 1]++;
    for (int n = 0; n < points->dims; n++)
        starts[n + 1] += starts[n];
    for (int i = 0; i < points->count; i++)
        meter->order[starts[(int)points->absent[i]]++] = i;
}

static bool is_complete(const Meter *meter, const Points *points) {
    return meter->algebra->dot(points->absent, points->absent, points->count) == 0;
}

static void pose(Meter *meter, const Gaussian *gaussian, const Points *points, int i,
                 bool missing_side, System *system) {
    int size = 0;
    for (int j = 0; j < points->dims; j++) {
        double z = points_column(points, j)[i];
        meter->offset[j] = z - gaussian->mean[j];
        system->index[size] = j;
        size += is_absent(z) == missing_side;
    }
    system->size = size;
    for (int a = 0; a < size; a++) {
        int j = system->index[a];
        system->values[a] = missing_side ? meter->algebra->dot(gaussian_precision_row(gaussian, j),
                                                               meter->offset, points->dims)
                                         : meter->offset[j];
    }
}

/* Solves for the next few points of the order, up to `end`. Returns how many. */
static int solve_next(Meter *meter, const Gaussian *gaussian, const Points *points, int first,
                      int end, const SystemJob *job) {
    int count = MIN(SYSTEMS_AT_ONCE, end - first);
    for (int k = 0; k < count; k++)
        pose(meter, gaussian, points, meter->order[first + k], job->matrix != gaussian->covariance,
             &meter->systems[k]);
    meter->solver->solve(job, meter->systems, count);
    return count;
}

void meter_distances(Meter *meter, const Gaussian *gaussian, const Points *points, double *d2) {
    meter->algebra->apply(&gaussian->whiten, points->z, points->stride, points->count, d2, NULL);
    if (is_complete(meter, points))
        return;
    order_by_absence(meter, points);
    /* A covariance that was reduced to full rank has singular parts. */
    int mostly_missing =
        gaussian->whiten.triangular ? meter->starts[points->dims / 2] : points->count;
    for (int first = meter->starts[0], count = 0; first < points->count; first += count) {
        bool few = first < mostly_missing;
        SystemJob job = {few ? gaussian->pull.weights : gaussian->covariance, points->dims,
                         .work = meter->work};
        count =
            solve_next(meter, gaussian, points, first, few ? mostly_missing : points->count, &job);
        for (int k = 0; k < count; k++) {
            double *distance = &d2[meter->order[first + k]], norm = meter->systems[k].norm;
            *distance = few ? fmax(*distance - norm, 0) : norm;
        }
    }
}

void meter_fill(Meter *meter, const Gaussian *gaussian, Points *points, double *doubt) {
    if (is_complete(meter, points))
        return;
    order_by_absence(meter, points);
    SystemJob job = {gaussian->pull.weights, points->dims, .solutions = true, .work = meter->work};
    job.inverses = doubt;
    for (int first = meter->starts[0], count = 0; first < points->count; first += count) {
        count = solve_next(meter, gaussian, points, first, points->count, &job);
        for (int k = 0; k < count; k++) {
            const System *system = &meter->systems[k];
            for (int a = 0; a < system->size; a++)
                points_column(points, system->index[a])[meter->order[first + k]] =
                    -system->values[a];
        }
    }
}

void meter_errors(Meter *meter, const Gaussian *gaussian, const ErrorMap *map, Points *points,
                  const Points *errors, double *d2) {
    meter_fill(meter, gaussian, points, NULL);
    meter->algebra->apply(&map->pull, points->z, points->stride, points->count, d2, errors->z);
    memset(d2, 0, (size_t)points->count * sizeof *d2);
    for (int j = 0; j < points->dims; j++) {
        double *pulls = points_column(errors, j),
               pivot = map->pull.weights[(size_t)j * points->dims + j];
        if (map->follows && map->follows[j])
            meter->algebra->weigh(pulls, 0, 1, points->count, pulls, d2);
        else
            meter->algebra->weigh(points_column(points, j), gaussian->mean[j], 1 / sqrt(pivot),
                                  points->count, pulls, d2);
    }
}
