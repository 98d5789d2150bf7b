/* The inside of a scorer, which scoring and blame share. */
#pragma once

#include "model/fitted.h"
#include "model/meter.h"
#include "model/repair.h"

struct Scorer {
    const Model *model;
    const AlgebraKernels *kernels;
    Points points, gathered, routes;
    Meter meter;
    double *d2;
    int *group, *route, *chosen;
    int *sample_place; /* by row of the block, or NONE */
    /* For a model with history: the rows since the last weighing, one after another, as each cell's
     * error from its expected value in standard deviations. */
    Points errors;
    double *traces;
    int traced;
    Repair repair;
    Points row;     /* the one under blame */
    double *shares; /* by coordinate */
    Arena arena;
};

/* Builds the model's router from its locals. */
bool router_build(Model *model);
