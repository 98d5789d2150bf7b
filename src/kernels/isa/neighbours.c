#include "kernels/neighbours.h"

#include "kernels/isa/vector.h"

/* `nearest` ascends, and loses its last few. Each distance goes down the list a step behind the one
 * before, so the list is read and written only once. */
INLINE void insert(Floats *nearest, int count, Floats distances[REFERENCES_AT_ONCE]) {
    for (int k = 0; k < count; k++) {
        Floats least = nearest[k];
        UNROLLED for (int n = 0; n < REFERENCES_AT_ONCE; n++) {
            Floats less = floats_min(least, distances[n]);
            distances[n] = floats_max(least, distances[n]);
            least = less;
        }
        nearest[k] = least;
    }
}

static Floats reach_of(const References *references, const Floats *x) {
    Floats nearest[HIGHEST_RANK];
    size_t dims = (size_t)references->dims;
    for (int k = 0; k < references->rank; k++)
        nearest[k] = floats_of(INFINITY);
    for (int first = 0; first < references->count; first += REFERENCES_AT_ONCE) {
        const float *cells = references->cells + (size_t)first * dims;
        Floats sums[REFERENCES_AT_ONCE] = {{0}};
        for (size_t j = 0; j < dims; j++) {
            UNROLLED for (size_t n = 0; n < REFERENCES_AT_ONCE; n++) {
                sums[n] += (Floats)((Ints)(x[j] - cells[n * dims + j]) & INT32_MAX);
            }
        }
        insert(nearest, references->rank, sums);
    }
    return nearest[references->rank - 1];
}

static void reach(const References *references, const double *z, size_t stride, int count,
                  float *work, float *distances) {
    Floats *x = (Floats *)work;
    for (int first = 0; first < count; first += FLOAT_LANES) {
        for (size_t j = 0; j < (size_t)references->dims; j++) {
            const double *cells = z + j * stride + first;
            x[j] = floats_clamp(floats_from(vector_load(cells), vector_load(cells + LANES)),
                                references->clip);
        }
        *(Floats *)(distances + first) = reach_of(references, x);
    }
}

const NeighbourKernels KERNELS_HERE(neighbour_kernels) = {reach};
