#include "kernels/mixture.h"

#include <math.h>

#include "base/common.h"
#include "kernels/isa/vector.h"

enum { VECTORS = 2, TILE = VECTORS * FLOAT_LANES };

/* Offsets stop here, so that sums of squares stay within single precision. */
static const float FARTHEST = 1e9F;

typedef Floats Line[VECTORS]; /* one coordinate of a tile of points */

/* The subtraction keeps the digits that single precision would lose. */
static inline Floats narrow(const double *z, double origin) {
    Floats offsets;
    for (int lane = 0; lane < FLOAT_LANES; lane++)
        offsets[lane] = (float)(z[lane] - origin);
    return floats_clamp(offsets, FARTHEST);
}

/* TILE_OUTPUTS lines of `weights` times the lines from..to-1 of `x`. */
static inline void multiply(const float *weights, size_t dims, size_t from, size_t to,
                            const Line *x, Line *y) {
    Floats sums[TILE_OUTPUTS][VECTORS] = {{{0}}};
    for (size_t k = from; k < to; k++) {
        UNROLLED for (size_t j = 0; j < TILE_OUTPUTS; j++) {
            UNROLLED for (int v = 0; v < VECTORS; v++) {
                sums[j][v] += weights[j * dims + k] * x[k][v];
            }
        }
    }
    UNROLLED for (int j = 0; j < TILE_OUTPUTS; j++) {
        UNROLLED for (int v = 0; v < VECTORS; v++) {
            y[j][v] = sums[j][v];
        }
    }
}

static void studentise(const PointBatch *points, const CellErrors *cells, const Line *errors, int v,
                       size_t first, Floats d2) {
    Floats others =
        (cells->degrees + (float)(points->dims - 1)) - narrow(points->absent + first, 0);
    Floats worst = {0};
    Ints cell = {0};
    for (int j = 0; j < points->dims; j++) {
        Floats error = errors[j][v], rest = floats_max(d2 - error * error, (Floats){0});
        Floats square = error * error * others / (cells->degrees + rest);
        Ints below = error < 0;
        Floats weighted = square * floats_select(below, floats_of(cells->weights[2 * j + 1]),
                                                 floats_of(cells->weights[2 * j]));
        cell = ints_select(weighted > worst, j + (Ints){0}, cell);
        worst = floats_max(weighted, worst);
        *(Floats *)(cells->errors + (size_t)j * cells->stride + first) = error;
        if (cells->squares)
            *(Floats *)(cells->squares + (size_t)j * cells->stride + first) =
                floats_select(below, -square, square);
    }
    *(Floats *)(cells->worst + first) = worst;
    *(Ints *)(cells->cell + first) = cell;
}

static void measure_tile(const Whitening *whitening, const PointBatch *points,
                         const CellErrors *cells, size_t first, float *d2) {
    size_t dims = (size_t)points->dims;
    Line *x = (Line *)points->work, *y = x + dims + TILE_OUTPUTS, sums = {{0}};
    for (size_t j = 0; j < dims; j++)
        for (size_t v = 0; v < VECTORS; v++)
            x[j][v] = narrow(points->z + j * points->stride + first + v * FLOAT_LANES,
                             whitening->mean[j]);
    for (size_t j = 0; j < dims; j += TILE_OUTPUTS)
        multiply(whitening->whiten + j * dims, dims, 0, MIN(j + TILE_OUTPUTS, dims), x, y + j);
    for (size_t j = 0; j < dims; j++)
        for (int v = 0; v < VECTORS; v++)
            sums[v] += y[j][v] * y[j][v];
    memcpy(d2 + first, sums, sizeof sums);
    for (size_t j = 0; cells && j < dims; j += TILE_OUTPUTS)
        multiply(whitening->errors + j * dims, dims, j, dims, y, x + j);
    for (int v = 0; cells && v < VECTORS; v++)
        studentise(points, cells, x, v, first + (size_t)v * FLOAT_LANES, sums[v]);
}

static void measure(const Whitening *whitening, const PointBatch *points, const CellErrors *cells,
                    float *d2) {
    for (int first = 0; first < points->count; first += TILE)
        measure_tile(whitening, points, cells, (size_t)first, d2);
}

static inline void add_costs(const Router *router, int k, size_t dims, const Line *x,
                             const Line *present, Line costs) {
    const float *scales = router->scales + (size_t)k * dims;
    const float *centres = router->centres + (size_t)k * dims;
    for (size_t j = 0; j < dims; j++) {
        UNROLLED for (int v = 0; v < VECTORS; v++) {
            Floats standard = x[j][v] * scales[j] - centres[j];
            costs[v] += (Floats)((Ints)(standard * standard) & (Ints)present[j][v]);
        }
    }
}

static void route_tile(const Router *router, const PointBatch *points, size_t first,
                       const Ints *groups, Ints *choices) {
    size_t dims = (size_t)points->dims;
    Line *x = (Line *)points->work, *present = x + dims, least;
    for (size_t v = 0; v < VECTORS; v++) {
        for (size_t j = 0; j < dims; j++) {
            x[j][v] = narrow(points->z + j * points->stride + first + v * FLOAT_LANES, 0);
            present[j][v] = (Floats)((Ints)x[j][v] != INT32_MIN); /* the bits of -0.0 */
        }
        least[v] = floats_of(INFINITY);
        choices[v] = (Ints){0};
    }
    for (int k = 0; k < router->count; k++) {
        Line costs = {floats_of(router->penalties[k]), floats_of(router->penalties[k])};
        add_costs(router, k, dims, x, present, costs);
        for (int v = 0; v < VECTORS; v++) {
            Ints better =
                (costs[v] < least[v]) & ((groups[v] == router->groups[k]) | (groups[v] < 0));
            least[v] = floats_select(better, costs[v], least[v]);
            choices[v] = ints_select(better, k + (Ints){0}, choices[v]);
        }
    }
}

static void route(const Router *router, const PointBatch *points, const int32_t *groups,
                  int32_t *choices) {
    for (int first = 0; first < points->count; first += TILE)
        route_tile(router, points, (size_t)first, (const Ints *)(groups + first),
                   (Ints *)(choices + first));
}

const MixtureKernels KERNELS_HERE(mixture_kernels) = {measure, route};
