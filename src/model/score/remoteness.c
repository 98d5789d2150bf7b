#include "model/score/remoteness.h"

void remoteness_measure(const Remoteness *remoteness, Isa isa, const Points *points, float *work,
                        float *deviates) {
    KERNELS_FOR(neighbour_kernels, isa)
        ->reach(&remoteness->references, points->z, points->stride, points->count, work, deviates);
    KERNELS_FOR(mixture_kernels, isa)->logarithms(deviates, points->count, LEAST_REACH);
    for (int i = 0; i < points->count; i++)
        deviates[i] = calibration_score_of_log(remoteness->calibration, deviates[i]);
}

Evidence remoteness_evidence(const Signals *signals, const Points *points, int i, float deviate) {
    int farthest = 0;
    for (int j = 1; j < signals->leaders; j++)
        if (fabs(points_column(points, j)[i]) > fabs(points_column(points, farthest)[i]))
            farthest = j;
    double offset = points_column(points, farthest)[i] * signals->items[farthest].spread;
    return (Evidence){deviate, farthest, (float)offset};
}
