#include "kernels/history.h"

#include "kernels/isa/vector.h"

typedef float Floats __attribute__((vector_size(LANES * sizeof(float))));

static void transpose_one(const double *point, size_t stride, int first, int dims, float *row) {
    for (int j = first; j < dims; j++)
        row[j] = (float)point[(size_t)j * stride];
}

/* Shuffling each vector with the one half the square further on, log2(LANES) times, transposes it.
 */
static inline void transpose_square(Floats square[LANES]) {
    UNROLLED for (int size = 1; size < LANES; size *= 2) {
        Floats mixed[LANES];
        UNROLLED for (int k = 0; k < LANES; k++) {
            UNROLLED for (int lane = 0; lane < LANES; lane++) {
                mixed[k][lane] = square[k / 2 + lane % 2 * LANES / 2][k % 2 * LANES / 2 + lane / 2];
            }
        }
        memcpy(square, mixed, sizeof mixed);
    }
}

static void transpose(const double *points, size_t stride, int dims, const int *kept, int count,
                      const int *places, float *rows, size_t row_stride) {
    for (int n = 0; n < count;) {
        int first = kept[n], j = 0;
        int run = n + LANES <= count && kept[n + LANES - 1] == first + LANES - 1 ? LANES : 1;
        for (; run == LANES && j + LANES <= dims; j += LANES) {
            Floats square[LANES];
            UNROLLED for (int k = 0; k < LANES; k++) {
                square[k] = __builtin_convertvector(
                    vector_load(points + (size_t)(j + k) * stride + first), Floats);
            }
            transpose_square(square);
            UNROLLED for (int k = 0; k < LANES; k++) {
                memcpy(rows + (size_t)places[first + k] * row_stride + j, &square[k],
                       sizeof(Floats));
            }
        }
        for (int k = first; k < first + run; k++, n++)
            transpose_one(points + k, stride, j, dims, rows + (size_t)places[k] * row_stride);
    }
}

static double smooth(double *levels, const float *row, const double *weights, int count,
                     double smoothing, double clip) {
    Vector squares = {0};
    for (int j = 0; j < count; j += LANES) {
        Floats narrow;
        memcpy(&narrow, row + j, sizeof narrow);
        Vector now = vector_clamp(__builtin_convertvector(narrow, Vector), clip),
               level = vector_load(levels + j);
        level += smoothing * (now - level);
        vector_store(levels + j, level);
        squares = vector_max(squares, level * level * vector_load(weights + j));
    }
    double largest = 0;
    for (int lane = 0; lane < LANES; lane++)
        largest = squares[lane] > largest ? squares[lane] : largest;
    return largest;
}

const HistoryKernels KERNELS_HERE(history_kernels) = {transpose, smooth};
