#include "kernels/mixture.h"

#include <float.h>

#include "base/common.h"
#include "kernels/isa/vector.h"

enum { VECTORS = 2, TILE = VECTORS * FLOAT_LANES };

typedef Floats Line[VECTORS]; /* one coordinate of a tile of points */

/* ---- Loading ---- */

/* Within 64 spreads of the centre, single precision loses at most a fiftieth of the least deviation
 * that a fit allows. Further out, it keeps seven digits of the distance from the centre. */
INLINE Floats narrow(const double *values) {
    return floats_clamp(floats_from(vector_load(values), vector_load(values + LANES)),
                        FARTHEST_FLOAT);
}

/* The place of the n-th point. Spare lanes repeat the last. */
INLINE size_t place_of(const int *chosen, int n, int count) {
    return (size_t)chosen[MIN(n, count - 1)];
}

INLINE void load_adjacent(const PointBatch *points, int first, const float *mean, size_t from,
                          size_t to, Line *x, int v) {
    const double *z = points->z + first;
    for (size_t j = from, stride = points->stride; j < to; j++)
        x[j][v] = narrow(z + j * stride) - (mean ? mean[j] : 0);
}

INLINE void load_chosen(const PointBatch *points, int first, const float *mean, size_t from,
                        size_t to, Line *x, int v) {
    const float *rows[FLOAT_LANES];
    for (int lane = 0; lane < FLOAT_LANES; lane++)
        rows[lane] = points->rows + place_of(points->chosen, first + lane, points->count) *
                                        padded_dims(points->dims);
    for (size_t j = from; j < to; j += FLOAT_LANES) {
        Floats square[FLOAT_LANES];
        UNROLLED for (int lane = 0; lane < FLOAT_LANES; lane++) {
            square[lane] = *(const Floats *)(rows[lane] + j) - *(const Floats *)(mean + j);
        }
        floats_transpose(square);
        UNROLLED for (size_t k = 0; k < FLOAT_LANES; k++) {
            x[j + k][v] = square[k];
        }
    }
}

/* Coordinates from..to-1 of the vector of points from `first`, less the mean. */
static void load(const PointBatch *points, int first, const float *mean, size_t from, size_t to,
                 Line *x, int v) {
    if (points->chosen)
        load_chosen(points, first, mean, from, to, x, v);
    else
        load_adjacent(points, first, mean, from, to, x, v);
}

/* Turns coordinates j..j+FLOAT_LANES-1 of a vector of points into a vector for each point. */
INLINE void turn_to_rows(const Line *lines, size_t j, int v, Floats square[FLOAT_LANES]) {
    UNROLLED for (size_t k = 0; k < FLOAT_LANES; k++) {
        square[k] = lines[j + k][v];
    }
    floats_transpose(square);
}

INLINE Floats absent_cells(const PointBatch *points, int first) {
    if (!points->chosen)
        return narrow(points->absent + first);
    Floats absent = {0};
    UNROLLED for (int lane = 0; lane < FLOAT_LANES; lane++) {
        absent[lane] = (float)points->absent[place_of(points->chosen, first + lane, points->count)];
    }
    return absent;
}

/* ---- Distances ---- */

/* One panel times `count` lines of `x`. Returns the next panel. */
INLINE const float *multiply(const float *panel, size_t count, int vectors, const Line *x,
                             Line *y) {
    Floats sums[TILE_OUTPUTS][VECTORS] = {{{0}}};
    for (size_t k = 0; k < count; k++, panel += TILE_OUTPUTS) {
        UNROLLED for (size_t j = 0; j < TILE_OUTPUTS; j++) {
            UNROLLED for (int v = 0; v < vectors; v++) {
                sums[j][v] = floats_fuse(floats_of(panel[j]), x[k][v], sums[j][v]);
            }
        }
    }
    UNROLLED for (int j = 0; j < TILE_OUTPUTS; j++) {
        UNROLLED for (int v = 0; v < vectors; v++) {
            y[j][v] = sums[j][v];
        }
    }
    return panel;
}

typedef struct {
    int first;   /* of the batch's points */
    Line *x, *y; /* the offsets and then the errors; the standard coordinates */
    Line d2;
} Tile;

INLINE Tile tile_at(const PointBatch *points, int first) {
    Line *work = (Line *)points->work;
    return (Tile){first, work, work + padded_dims(points->dims) + TILE_OUTPUTS, {{0}}};
}

/* Adds the squares of the panel of standard coordinates that starts at j. */
INLINE const float *whiten_panel(const float *panel, size_t j, size_t dims, int vectors,
                                 Tile *tile) {
    const Line *y = tile->y + j;
    panel = multiply(panel, MIN(j + TILE_OUTPUTS, dims), vectors, tile->x, tile->y + j);
    UNROLLED for (int v = 0; v < vectors; v++) {
        Floats sum = {0};
        UNROLLED for (int k = 0; k < TILE_OUTPUTS; k++) {
            sum = floats_fuse(y[k][v], y[k][v], sum);
        }
        tile->d2[v] += sum;
    }
    return panel;
}

INLINE void whiten(const Whitening *whitening, const PointBatch *points, int vectors, Tile *tile) {
    size_t dims = (size_t)points->dims;
    for (int v = 0; v < vectors; v++)
        load(points, tile->first + v * FLOAT_LANES, whitening->mean, 0, dims, tile->x, v);
    const float *panel = whitening->whiten;
    for (size_t j = 0; j < dims; j += TILE_OUTPUTS)
        panel = whiten_panel(panel, j, dims, vectors, tile);
}

/* A distance only grows with each coordinate, and a far Gaussian shows in the first few. */
INLINE void whiten_within(const Whitening *whitening, const PointBatch *points, const float *bounds,
                          Tile *tile) {
    size_t dims = (size_t)points->dims;
    const float *panel = whitening->whiten;
    for (size_t j = 0, loaded = 0; j < dims && ints_any(tile->d2[0] <= *(const Floats *)bounds);
         j += TILE_OUTPUTS) {
        for (; loaded < MIN(j + TILE_OUTPUTS, dims); loaded += FLOAT_LANES)
            load(points, tile->first, whitening->mean, loaded, MIN(loaded + FLOAT_LANES, dims),
                 tile->x, 0);
        panel = whiten_panel(panel, j, dims, 1, tile);
    }
}

static void distances(const Whitening *whitening, const PointBatch *points, const float *bounds,
                      float *d2) {
    for (int first = 0, vectors = 0; first < points->count; first += vectors * FLOAT_LANES) {
        vectors = bounds || points->count - first <= FLOAT_LANES ? 1 : VECTORS;
        Tile tile = tile_at(points, first);
        if (bounds)
            whiten_within(whitening, points, bounds + first, &tile);
        else if (vectors == 1)
            whiten(whitening, points, 1, &tile);
        else
            whiten(whitening, points, VECTORS, &tile);
        for (int v = 0; v < vectors; v++)
            ((Floats *)(d2 + first))[v] = tile.d2[v];
    }
}

/* ---- Cells ---- */

INLINE void find_errors(const Whitening *whitening, size_t dims, int vectors, const Tile *tile) {
    size_t leaders = (size_t)whitening->leaders;
    const float *panel = whitening->errors;
    for (size_t j = 0; j < leaders; j += TILE_OUTPUTS)
        panel = multiply(panel, leaders - j, vectors, tile->y + j, tile->x + j);
    for (size_t j = leaders; j < dims; j++)
        for (int v = 0; v < vectors; v++)
            tile->x[j][v] = tile->y[j][v];
}

/* The places in the output of one vector's points, which ascend. */
typedef struct {
    const int *at;
    int count;
} Places;

static void store(CellTable table, Places places, size_t dims, const Line *lines, int v) {
    size_t j = 0;
    bool adjacent = places.at[places.count - 1] - places.at[0] == FLOAT_LANES - 1 &&
                    places.count == FLOAT_LANES;
    for (; table.point_step == 1 && adjacent && j < dims; j++)
        *(Floats *)cell_table_at(table, (size_t)places.at[0], j) = lines[j][v];
    for (; table.cell_step == 1 && j + FLOAT_LANES <= dims; j += FLOAT_LANES) {
        Floats square[FLOAT_LANES];
        turn_to_rows(lines, j, v, square);
        for (int lane = 0; lane < places.count; lane++)
            *(Floats *)cell_table_at(table, (size_t)places.at[lane], j) = square[lane];
    }
    for (; j < dims; j++)
        for (int lane = 0; lane < places.count; lane++)
            *cell_table_at(table, (size_t)places.at[lane], j) = lines[j][v][lane];
}

/* Leaves the signed squares in the tile's `y`. */
static void test_cells(const PointBatch *points, const CellTest *test, const Tile *tile, int v,
                       Places places) {
    Floats absent = absent_cells(points, tile->first + v * FLOAT_LANES), d2 = tile->d2[v];
    Floats degrees = floats_of(test->degrees),
           others = degrees + (float)(points->dims - 1) - absent;
    const float *weights = test->weights;
    Floats worst = {0}, worst_error = tile->x[0][v];
    Ints cell = {0}, index = {0};
    Line *errors = tile->x, *squares = tile->y;
    for (size_t j = 0, dims = (size_t)points->dims; j < dims; j++, index += 1) {
        Floats error = errors[j][v], size = (Floats)((Ints)error & INT32_MAX);
        Floats rest = floats_max(floats_fuse(-error, error, d2 + degrees), degrees);
        Floats square = squares[j][v] = error * size * others / rest;
        Floats weighted = floats_max(square * weights[2 * j], -square * weights[2 * j + 1]);
        Ints worse = weighted > worst;
        cell = ints_select(worse, index, cell);
        worst_error = floats_select(worse, error, worst_error);
        worst = floats_max(weighted, worst);
    }
    for (int lane = 0; lane < places.count; lane++)
        test->out.measures[places.at[lane]] =
            (Measure){d2[lane], worst[lane], worst_error[lane], cell[lane], test->component};
}

INLINE void measure_tile(const Whitening *whitening, const PointBatch *points, const CellTest *test,
                         int first, int vectors) {
    size_t dims = (size_t)points->dims;
    Tile tile = tile_at(points, first);
    whiten(whitening, points, vectors, &tile);
    find_errors(whitening, dims, vectors, &tile);
    for (int v = 0; v < vectors; v++) {
        int skipped = first + v * FLOAT_LANES;
        Places places = {test->places + skipped, MIN(FLOAT_LANES, points->count - skipped)};
        test_cells(points, test, &tile, v, places);
        if (test->out.errors.values)
            store(test->out.errors, places, dims, tile.x, v);
        if (test->out.squares.values)
            store(test->out.squares, places, dims, tile.y, v);
    }
}

static void measure(const Whitening *whitening, const PointBatch *points, const CellTest *test) {
    int first = 0;
    for (; points->count - first > FLOAT_LANES; first += TILE)
        measure_tile(whitening, points, test, first, VECTORS);
    if (first < points->count)
        measure_tile(whitening, points, test, first, 1);
}

/* ---- Logarithms ---- */

/* With x = m 2^e, m within a factor of root 2 of 1, and t = (m - 1) / (m + 1),
 * log x = e log 2 + 2 atanh t. Five terms of that series are good to single precision. */
static void logarithms(float *values, int count, float least) {
    enum { MANTISSA_BITS = 23 };
    const Ints root_half = (Ints)floats_of((float)ROOT_HALF);
    for (int i = 0; i < count; i += FLOAT_LANES) {
        Floats x =
            floats_min(floats_max(*(Floats *)(values + i), floats_of(least)), floats_of(FLT_MAX));
        Ints exponent = ((Ints)x - root_half) >> MANTISSA_BITS;
        Floats m = (Floats)((Ints)x - exponent * (1 << MANTISSA_BITS));
        Floats t = (m - 1) / (m + 1), s = t * t;
        Floats series = 2 + s * (2.0F / 3 + s * (2.0F / 5 + s * (2.0F / 7 + s * (2.0F / 9))));
        *(Floats *)(values + i) =
            __builtin_convertvector(exponent, Floats) * (float)LN_2 + t * series;
    }
}

/* ---- Routes ---- */

/* The bits of a missing cell, which are those of -0.0. A tiny negative reading has them too, so a
 * complete point is given bits that no cell has: its route must not depend on its neighbours. */
INLINE Ints missing_bits(Floats absent) {
    return ints_select(absent > 0, INT32_MIN + (Ints){0}, -1 + (Ints){0});
}

/* Of ROUTES_AT_ONCE Gaussians from k. Cells with the bits in `missing`, if any, are left out. */
INLINE void find_costs(const Router *router, int k, size_t dims, const Line *x, const Ints *missing,
                       Line *costs) {
    const float *scales = router->scales + (size_t)k * dims;
    const float *shifts = router->shifts + (size_t)k * dims;
    UNROLLED for (int n = 0; n < ROUTES_AT_ONCE; n++) {
        costs[n][0] = costs[n][1] = floats_of(router->penalties[k + n]);
    }
    for (size_t j = 0; j < dims; j++) {
        UNROLLED for (size_t n = 0; n < ROUTES_AT_ONCE; n++) {
            UNROLLED for (int v = 0; v < VECTORS; v++) {
                Floats standard = floats_fuse(x[j][v], floats_of(scales[n * dims + j]),
                                              floats_of(shifts[n * dims + j]));
                if (missing)
                    standard = (Floats)((Ints)standard & ((Ints)x[j][v] != missing[v]));
                costs[n][v] = floats_fuse(standard, standard, costs[n][v]);
            }
        }
    }
}

INLINE Ints admitted(const Router *router, int k, Ints groups) {
    return (groups == router->groups[k]) | (groups < 0);
}

INLINE void route_tile(const Router *router, size_t dims, const Line *x, const Ints *missing,
                       const Ints *groups, Ints *choices) {
    Line least = {floats_of(INFINITY), floats_of(INFINITY)}, costs[ROUTES_AT_ONCE];
    choices[0] = choices[1] = (Ints){0};
    for (int first = 0; first < router->count; first += ROUTES_AT_ONCE) {
        int end = MIN(first + ROUTES_AT_ONCE, router->count);
        Ints any = {0};
        for (int k = first; k < end; k++)
            any |= admitted(router, k, groups[0]) | admitted(router, k, groups[1]);
        if (!ints_any(any))
            continue;
        find_costs(router, first, dims, x, missing, costs);
        for (int k = first; k < end; k++)
            for (int v = 0; v < VECTORS; v++) {
                Ints better = (costs[k - first][v] < least[v]) & admitted(router, k, groups[v]);
                least[v] = floats_select(better, costs[k - first][v], least[v]);
                choices[v] = ints_select(better, k + (Ints){0}, choices[v]);
            }
    }
}

INLINE void keep_rows(const PointBatch *points, int first, const Line *x, int v) {
    size_t padded = padded_dims(points->dims);
    float *rows = points->rows + (size_t)first * padded;
    for (size_t j = 0; j < (size_t)points->dims; j += FLOAT_LANES) {
        Floats square[FLOAT_LANES];
        turn_to_rows(x, j, v, square);
        UNROLLED for (size_t lane = 0; lane < FLOAT_LANES; lane++) {
            *(Floats *)(rows + lane * padded + j) = square[lane];
        }
    }
}

static void route(const Router *router, const PointBatch *points, const int32_t *groups,
                  int32_t *choices) {
    size_t dims = (size_t)points->dims;
    for (int first = 0; first < points->count; first += TILE) {
        Tile tile = tile_at(points, first);
        Ints missing[VECTORS];
        for (int v = 0; v < VECTORS; v++) {
            load_adjacent(points, first + v * FLOAT_LANES, NULL, 0, dims, tile.x, v);
            keep_rows(points, first + v * FLOAT_LANES, tile.x, v);
            missing[v] = missing_bits(absent_cells(points, first + v * FLOAT_LANES));
        }
        const Ints *own = (const Ints *)(groups + first);
        if (ints_any((missing[0] == INT32_MIN) | (missing[1] == INT32_MIN)))
            route_tile(router, dims, tile.x, missing, own, (Ints *)(choices + first));
        else
            route_tile(router, dims, tile.x, NULL, own, (Ints *)(choices + first));
    }
}

const MixtureKernels KERNELS_HERE(mixture_kernels) = {measure, distances, logarithms, route};
