/* The scale on which each column enters the model, which is what frees it from units. */
#pragma once

#include "model/points.h"
#include "table/block.h"

typedef struct {
    int column;
    double centre, spread;
    /* Skew is taken out by log(1 + bend z) / bend, which leaves the centre as it is. 0 for none. */
    double bend;
    double floor; /* the least variance that the coordinate is credited with */
} Axis;

typedef struct {
    Axis *axes;
    int dims;
} Space;

void space_project(const Space *space, const AlgebraKernels *kernels, const Block *block,
                   Points *points);

double axis_coordinate(const Axis *axis, double value);
double axis_value(const Axis *axis, double coordinate);
