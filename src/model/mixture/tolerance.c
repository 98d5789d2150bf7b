#include "model/mixture/tolerance.h"

enum { SWEEPS = 4 };

void component_tolerate(const Component *component, const AlgebraKernels *kernels,
                        const double *room, double *scratch, Points *points, int i) {
    const Gaussian *gaussian = &component->gaussian;
    double *offset = scratch, *first = offset + points->dims, *most = first + points->dims;
    for (int j = 0; j < points->dims; j++) {
        double z = points_column(points, j)[i];
        bool transformed = component->transforms && component->transforms[j].rate != 0;
        bool free = is_absent(z) || transformed;
        first[j] = offset[j] = free ? 0 : z - gaussian->mean[j];
        most[j] = free ? INFINITY : room[j];
    }
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        for (int j = 0; j < points->dims; j++) {
            if (most[j] == 0)
                continue;
            const double *precision = gaussian_precision_row(gaussian, j);
            double expected =
                offset[j] - kernels->dot(precision, offset, points->dims) / precision[j];
            offset[j] = CLAMP(expected, first[j] - most[j], first[j] + most[j]);
        }
    for (int j = 0; j < points->dims; j++) {
        double *z = &points_column(points, j)[i];
        *z = isinf(most[j]) ? *z : as_present(*z + (offset[j] - first[j]));
    }
}
