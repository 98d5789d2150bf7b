/* The shifted logarithm that model format 1 applied to a skewed coordinate. It keeps the value and
 * the slope at its centre. */
#pragma once

#include "model/gaussian/points.h"

typedef struct {
    double centre;
    double rate; /* positive for a long upper tail; 0 leaves the coordinate as it is */
} LogTransform;

/* `transforms` has one for each coordinate, or is NULL. */
void log_transform_points(const LogTransform *transforms, Points *points);
double log_transform_undo(const LogTransform *transforms, int j, double z);
