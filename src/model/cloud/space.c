#include "model/cloud/space.h"

#include <string.h>

void space_project(const Space *space, const AlgebraKernels *kernels, const Block *block,
                   Points *points) {
    points->count = block->count;
    memset(points->absent, 0, (size_t)ROUND_UP(block->count, TILE_POINTS) * sizeof(double));
    for (int j = 0; j < space->dims; j++) {
        const Axis *axis = &space->axes[j];
        kernels->standardise(block_column(block, axis->column), block->count, axis->centre,
                             1 / axis->spread, points_column(points, j), points->absent);
    }
}
