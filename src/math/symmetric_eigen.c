/* The symmetric QR algorithm: Householder reflections make the matrix tridiagonal, and implicit QR
 * steps with Wilkinson's shift make that diagonal. About 9 n^3 operations. */
#include "math/symmetric.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "kernels/factor.h"

enum { MOST_STEPS_PER_VALUE = 30 }; /* two or three are usual */

/* A = V' T V, where T is tridiagonal. */
typedef struct {
    const FactorKernels *kernels;
    int size;
    double *vectors;           /* V */
    double *diagonal, *beside; /* T; beside[k] joins k and k + 1 */
    double *work;
} Reduction;

static double *row_of(const Reduction *reduction, double *matrix, int row) {
    return matrix + (size_t)row * (size_t)reduction->size;
}

static double dot(const double *a, const double *b, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Replaces x by the v for which I - v v' reflects x on to the first axis, and returns where. */
static double make_reflector(double *x, int count) {
    double length = copysign(sqrt(dot(x, x, count)), x[0]);
    x[0] += length;
    double scale = fabs(length) > DBL_EPSILON * DBL_EPSILON ? 1 / sqrt(length * x[0]) : 0;
    for (int i = 0; i < count; i++)
        x[i] *= scale;
    return -length;
}

/* work = v' M, for the block M of `matrix` that starts at row and column `first`. */
static void combine_rows(const Reduction *reduction, double *matrix, int first, const double *v) {
    int count = reduction->size - first;
    memset(reduction->work, 0, (size_t)count * sizeof *v);
    for (int i = 0; i < count; i++)
        reduction->kernels->add_multiple(reduction->work,
                                         row_of(reduction, matrix, first + i) + first, v[i], count);
}

/* M -= x y', for such a block. */
static void subtract_outer(const Reduction *reduction, double *matrix, int first, const double *x,
                           const double *y) {
    for (int i = 0, count = reduction->size - first; i < count; i++)
        reduction->kernels->add_multiple(row_of(reduction, matrix, first + i) + first, y, -x[i],
                                         count);
}

/* Leaves each row's reflector after its diagonal. */
static void tridiagonalise(const Reduction *reduction, double *matrix) {
    double *w = reduction->work;
    for (int k = 0; k < reduction->size; k++) {
        double *v = row_of(reduction, matrix, k) + k + 1;
        int count = reduction->size - k - 1;
        reduction->diagonal[k] = v[-1];
        if (count == 0)
            break;
        reduction->beside[k] = make_reflector(v, count);
        combine_rows(reduction, matrix, k + 1, v);
        reduction->kernels->add_multiple(w, v, -dot(w, v, count) / 2, count);
        subtract_outer(reduction, matrix, k + 1, v, w);
        subtract_outer(reduction, matrix, k + 1, w, v);
    }
}

/* From the last reflector to the first, so that each meets only a corner of the product. */
static void multiply_reflectors(const Reduction *reduction, double *reflectors, double *product) {
    int size = reduction->size;
    for (int k = size - 1; k >= 0; k--) {
        const double *v = row_of(reduction, reflectors, k) + k + 1;
        row_of(reduction, product, k)[k] = 1;
        combine_rows(reduction, product, k + 1, v);
        subtract_outer(reduction, product, k + 1, v, reduction->work);
    }
    for (int i = 0; i < size; i++)
        for (int j = 0; j < size; j++)
            row_of(reduction, reduction->vectors, i)[j] = row_of(reduction, product, j)[i];
}

/* Chases a bulge down the part first..last of T. */
static void qr_step(const Reduction *reduction, int first, int last) {
    double *d = reduction->diagonal, *e = reduction->beside;
    double half = (d[last - 1] - d[last]) / 2, end = e[last - 1];
    double shift = d[last] - end * end / (half + copysign(hypot(half, end), half));
    double x = d[first] - shift, bulge = e[first];
    for (int k = first; k < last; k++) {
        double length = hypot(x, bulge);
        double c = length > 0 ? x / length : 1, s = length > 0 ? bulge / length : 0;
        if (k > first)
            e[k - 1] = length;
        double turn = s * (d[k + 1] - d[k]) + 2 * c * e[k];
        d[k] += s * turn;
        d[k + 1] -= s * turn;
        x = e[k] = c * turn - e[k];
        if (k + 1 < last) {
            bulge = s * e[k + 1];
            e[k + 1] *= c;
        }
        reduction->kernels->rotate(row_of(reduction, reduction->vectors, k),
                                   row_of(reduction, reduction->vectors, k + 1), c, s,
                                   reduction->size);
    }
}

/* The matrix was scaled to a largest cell near 1, so the reflections have erred by this much. */
static bool is_negligible(double cell) {
    return fabs(cell) <= DBL_EPSILON;
}

static bool diagonalise(const Reduction *reduction) {
    int steps = MOST_STEPS_PER_VALUE * reduction->size;
    for (int last = reduction->size - 1; last > 0;) {
        int first = last;
        while (first > 0 && !is_negligible(reduction->beside[first - 1]))
            first--;
        if (first == last)
            last--;
        else if (steps-- > 0)
            qr_step(reduction, first, last);
        else
            return false;
    }
    return true;
}

static void swap(double *a, double *b, int count) {
    for (int i = 0; i < count; i++) {
        double kept = a[i];
        a[i] = b[i];
        b[i] = kept;
    }
}

static void sort_ascending(const Reduction *reduction) {
    double *values = reduction->diagonal;
    for (int k = 0; k < reduction->size; k++) {
        int least = k;
        for (int j = k + 1; j < reduction->size; j++)
            least = values[j] < values[least] ? j : least;
        swap(values + k, values + least, 1);
        swap(row_of(reduction, reduction->vectors, k), row_of(reduction, reduction->vectors, least),
             reduction->size);
    }
}

/* Divides by a power of two, which is exact, so that no square overflows. Returns its exponent. */
static int normalise(double *cells, size_t count) {
    double largest = 0;
    int exponent = 0;
    for (size_t i = 0; i < count; i++)
        largest = MAX(largest, fabs(cells[i]));
    frexp(largest, &exponent);
    for (size_t i = 0; i < count; i++)
        cells[i] = ldexp(cells[i], -exponent);
    return exponent;
}

bool symmetric_eigen(double *matrix, int size, double *values) {
    Arena arena = {0};
    size_t cells = (size_t)size * (size_t)size;
    Reduction reduction = {.kernels = KERNELS_FOR(factor_kernels, isa_detect()),
                           .size = size,
                           .vectors = matrix,
                           .diagonal = values,
                           .beside = NEW(&arena, double, size),
                           .work = NEW(&arena, double, size)};
    double *product = NEW(&arena, double, cells);
    bool ok = !arena.failed;
    if (ok) {
        symmetric_mirror(matrix, size);
        int exponent = normalise(matrix, cells);
        tridiagonalise(&reduction, matrix);
        multiply_reflectors(&reduction, matrix, product);
        ok = diagonalise(&reduction);
        sort_ascending(&reduction);
        for (int k = 0; k < size; k++)
            values[k] = ldexp(values[k], exponent);
    }
    arena_free(&arena);
    return ok;
}
