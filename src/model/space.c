#include "model/space.h"

#include <string.h>

/* Below this the logarithm goes on as a straight line, so that every value has a coordinate. */
static const double LOG_ENDS = 0.1;

static double straighten(double z, double bend) {
    double u = 1 + bend * z;
    return (u >= LOG_ENDS ? log(u) : log(LOG_ENDS) + u / LOG_ENDS - 1) / bend + 0.0;
}

double axis_coordinate(const Axis *axis, double value) {
    double z = (value - axis->centre) / axis->spread;
    return axis->bend != 0 ? straighten(z, axis->bend) : z;
}

double axis_value(const Axis *axis, double coordinate) {
    double z = coordinate;
    if (axis->bend != 0) {
        double t = coordinate * axis->bend, knee = log(LOG_ENDS);
        z = ((t >= knee ? exp(t) : LOG_ENDS * (1 + t - knee)) - 1) / axis->bend;
    }
    return axis->centre + axis->spread * z;
}

void space_project(const Space *space, const AlgebraKernels *kernels, const Block *block,
                   Points *points) {
    points->count = block->count;
    memset(points->absent, 0, (size_t)ROUND_UP(block->count, TILE_POINTS) * sizeof(double));
    for (int j = 0; j < space->dims; j++) {
        const Axis *axis = &space->axes[j];
        double *z = points_column(points, j);
        kernels->standardise(block_column(block, axis->column), block->count, axis->centre,
                             1 / axis->spread, z, points->absent);
        for (int i = 0; axis->bend != 0 && i < block->count; i++)
            z[i] = z[i] == 0 ? z[i] : straighten(z[i], axis->bend);
    }
}
