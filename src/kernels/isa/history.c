#include "kernels/history.h"

#include "kernels/isa/vector.h"

static float smooth(float *averages, const float *row, const float *weights, int count,
                    float smoothing, float clip) {
    Floats squares = {0};
    for (int j = 0; j < count; j += FLOAT_LANES) {
        Floats *average = (Floats *)(averages + j);
        *average += smoothing * (floats_clamp(*(const Floats *)(row + j), clip) - *average);
        squares = floats_max(squares, *average * *average * *(const Floats *)(weights + j));
    }
    float largest = 0;
    for (int lane = 0; lane < FLOAT_LANES; lane++)
        largest = squares[lane] > largest ? squares[lane] : largest;
    return largest;
}

const HistoryKernels KERNELS_HERE(history_kernels) = {smooth};
