/* A shifted logarithm that takes the skew out of a coordinate. It keeps the value and the slope
 * at its centre, so a bent coordinate is on the same scale as before. */
#pragma once

#include "model/cloud/points.h"

typedef struct {
    double centre;
    double rate; /* positive for a long upper tail; 0 leaves the coordinate as it is */
} Bend;

/* The bend under which two quantiles lie equally far from the median between them. */
Bend bend_through(double low, double median, double high);

double bend_undo(Bend bend, double bent);
double bend_log_slope(Bend bend, double z);

/* `bends` has one for each coordinate, or is NULL. */
void bend_points(const Bend *bends, Points *points);
