/* Measures many points against a cloud, each on the cells that it has. */
#pragma once

#include "kernels/systems.h"
#include "model/cloud/gaussian.h"

/* One thread's working space. */
typedef struct {
    const AlgebraKernels *algebra;
    const SystemKernels *solver;
    System systems[SYSTEMS_AT_ONCE];
    double *offset, *work;
    int *order, *starts;
} Meter;

/* For up to `capacity` points at a time. */
bool meter_init(Meter *meter, int dims, int capacity, Isa isa, Arena *arena);

/* Each point's squared distance. `d2` has room for whole tiles. */
void meter_distances(Meter *meter, const Gaussian *gaussian, const Points *points, double *d2);

/* Fills in every missing cell with its expected value. Unless `doubt` is NULL, adds those values'
 * covariance, given the other cells, to its lower triangle. */
void meter_fill(Meter *meter, const Gaussian *gaussian, Points *points, double *doubt);

/* From a point to its cells' pulls, as a cloud's `pull` is. But for a coordinate that `follows`
 * from others, it gives the error itself, and the other pulls take no account of that coordinate.
 */
typedef struct {
    AffineMap pull;
    const bool *follows; /* NULL if none does */
} ErrorMap;

/* Fills in, and gives the distances and each cell's error from what the others imply, in standard
 * deviations. Costs twice as much as distances alone. `errors` has the points' stride. */
void meter_errors(Meter *meter, const Gaussian *gaussian, const ErrorMap *map, Points *points,
                  const Points *errors, double *d2);
