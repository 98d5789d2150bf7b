#include "kernels/factor.h"

#include "base/common.h"
#include "kernels/isa/vector.h"

/* A tile's sums stay in registers, and a strip of the right factor in the first-level cache. */
enum { TILE_HEIGHT = 4, VECTORS = REGISTERS / 8, STRIP = VECTORS * LANES, DEPTH = 128 };

typedef struct {
    double left[DEPTH][PANEL_ROWS], right[DEPTH][STRIP];
    int first, depth; /* which of the factors' rows these are */
} Packed;

static void pack_left(const PanelProduct *product, Packed *packed) {
    for (int k = 0; k < packed->depth; k++) {
        const double *row = product->left + (size_t)(packed->first + k) * product->stride;
        for (int i = 0; i < PANEL_ROWS; i++)
            packed->left[k][i] = i < product->rows ? product->sign * row[i] : 0;
    }
}

static void pack_right(const PanelProduct *product, int column, Packed *packed) {
    for (int k = 0; k < packed->depth; k++) {
        const double *row = product->right + (size_t)(packed->first + k) * product->stride + column;
        int end = product->lower ? MIN(packed->first + k + 1, product->columns) : product->columns;
        __builtin_prefetch(row + STRIP); /* the hardware does not follow so many rows */
        if (column + STRIP <= end)
            memcpy(packed->right[k], row, sizeof packed->right[k]);
        else
            for (int j = 0; j < STRIP; j++)
                packed->right[k][j] = column + j < end ? row[j] : 0;
    }
}

static void add_tile(const PanelProduct *product, const Packed *packed, int row, int column) {
    Vector tile[TILE_HEIGHT][VECTORS] = {{{0}}};
    for (int k = 0; k < packed->depth; k++) {
        UNROLLED for (int i = 0; i < TILE_HEIGHT; i++) {
            UNROLLED for (size_t v = 0; v < VECTORS; v++) {
                tile[i][v] += packed->left[k][row + i] * vector_load(packed->right[k] + v * LANES);
            }
        }
    }
    double cells[TILE_HEIGHT][STRIP];
    UNROLLED for (int i = 0; i < TILE_HEIGHT; i++) {
        UNROLLED for (size_t v = 0; v < VECTORS; v++) {
            vector_store(cells[i] + v * LANES, tile[i][v]);
        }
    }
    int height = MIN(TILE_HEIGHT, product->rows - row);
    int width = MIN(STRIP, product->columns - column);
    for (int i = 0; i < height; i++)
        for (int j = 0; j < width; j++)
            product->sums[(size_t)(row + i) * product->stride + column + j] += cells[i][j];
}

static void add_product(const PanelProduct *product) {
    _Alignas(Vector) Packed packed;
    for (packed.first = 0; packed.first < product->depth; packed.first += DEPTH) {
        packed.depth = MIN(DEPTH, product->depth - packed.first);
        pack_left(product, &packed);
        int end = product->lower ? MIN(packed.first + DEPTH, product->columns) : product->columns;
        for (int column = 0; column < end; column += STRIP) {
            pack_right(product, column, &packed);
            for (int row = 0; row < product->rows; row += TILE_HEIGHT)
                add_tile(product, &packed, row, column);
        }
    }
}

static void add_multiple(double *restrict y, const double *restrict x, double factor, int count) {
    for (int i = 0; i < count; i++)
        y[i] += factor * x[i];
}

static void rotate(double *restrict x, double *restrict y, double c, double s, int count) {
    for (int i = 0; i < count; i++) {
        double turned = c * x[i] + s * y[i];
        y[i] = c * y[i] - s * x[i];
        x[i] = turned;
    }
}

const FactorKernels KERNELS_HERE(factor_kernels) = {add_product, add_multiple, rotate};
