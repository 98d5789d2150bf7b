/* The columns that a model uses, and the scale that frees each from its units. */
#pragma once

#include "model/cloud/points.h"
#include "table/block.h"

typedef struct {
    int column;
    double centre, spread;
} Axis;

typedef struct {
    Axis *axes;
    int dims;
} Space;

void space_project(const Space *space, const AlgebraKernels *kernels, const Block *block,
                   Points *points);

static inline double axis_coordinate(const Axis *axis, double value) {
    return (value - axis->centre) / axis->spread;
}

static inline double axis_value(const Axis *axis, double coordinate) {
    return axis->centre + axis->spread * coordinate;
}
