/* The inside of a scorer, which scoring and blame share. */
#pragma once

#include "model/cloud/meter.h"
#include "model/cloud/repair.h"
#include "model/fitted.h"

struct Scorer {
    const Model *model;
    Isa isa;
    const AlgebraKernels *kernels;
    Points points, gathered, routes;
    Meter meter;
    double *d2;
    int *group, *route, *chosen;
    int *kept;         /* those of the chosen that scored best in the local at hand */
    int *sample_place; /* by row of the block, or NONE */
    /* For a model with history: the rows since the last weighing, one after another, as each cell's
     * error from its expected value in standard deviations. */
    Points errors;
    ErrorMap *error_maps; /* by local */
    float *traces;
    int traced;
    Repair repair;
    Points row;     /* the one under blame */
    double *shares; /* by coordinate */
    Arena arena;
};

/* For a model with history. False if memory runs out. */
bool traces_init(Scorer *scorer);

/* Saves the errors of the first `count` kept points as their rows' traces. */
void traces_keep(Scorer *scorer, int count);
