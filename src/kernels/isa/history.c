#include "kernels/history.h"

#include "kernels/isa/vector.h"

static double smooth(double *levels, const double *row, const double *weights, int count,
                     double smoothing, double clip) {
    Vector squares = {0};
    for (int j = 0; j < count; j += LANES) {
        Vector now = vector_clamp(vector_load(row + j), clip), level = vector_load(levels + j);
        level += smoothing * (now - level);
        vector_store(levels + j, level);
        squares = vector_max(squares, level * level * vector_load(weights + j));
    }
    double largest = 0;
    for (int lane = 0; lane < LANES; lane++)
        largest = squares[lane] > largest ? squares[lane] : largest;
    return largest;
}

const HistoryKernels KERNELS_HERE(history_kernels) = {smooth};
