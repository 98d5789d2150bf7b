#include "kernels/systems.h"

#include <math.h>

#include "base/common.h"
#include "kernels/isa/vector.h"

enum { ROWS_AT_ONCE = 4 };

/* A packed lower triangle, with the right-hand side as one more row. */
typedef struct {
    Vector *cells;
    int size;
} Triangle;

static inline Vector *row_of(Triangle t, int a) {
    return t.cells + (size_t)a * (size_t)(a + 1) / 2;
}

/* A smaller system, or an unused lane, is padded with the identity. */
static void load(const SystemJob *job, const System *systems, int count, Triangle t) {
    for (int a = 0; a <= t.size; a++) {
        memset(row_of(t, a), 0, (size_t)a * sizeof(Vector));
        row_of(t, a)[a] = vector_of(1);
    }
    for (int lane = 0; lane < count; lane++) {
        const System *system = &systems[lane];
        for (int a = 0; a < system->size; a++) {
            const double *from = job->matrix + (size_t)system->index[a] * (size_t)job->dims;
            double *to = (double *)row_of(t, a) + lane;
            for (size_t b = 0; b <= (size_t)a; b++)
                to[b * LANES] = from[system->index[b]];
            to[(size_t)a * LANES] *= 1 + job->ridge;
            ((double *)row_of(t, t.size))[(size_t)a * LANES + lane] = system->values[a];
        }
    }
}

/* Zeros at the end change no bit of it, so a system gives the same beside any others. */
static inline Vector products(const Vector *a, const Vector *b, int count) {
    Vector even = {0}, odd = {0};
    for (int c = 1; c < count; c += 2) {
        even += a[c - 1] * b[c - 1];
        odd += a[c] * b[c];
    }
    return (count % 2 ? even + a[count - 1] * b[count - 1] : even) + odd;
}

/* Row a's entry in column b of L, given the sum of the products before it. */
static inline void eliminate(Triangle t, int a, int b, Vector before) {
    row_of(t, a)[b] = (row_of(t, a)[b] - before) * row_of(t, b)[b];
}

/* Several rows at once, which share their loads of the pivot's. */
static inline void eliminate_rows(Triangle t, int a, int b, int count) {
    const Vector *pivot_row = row_of(t, b);
    Vector sums[ROWS_AT_ONCE] = {{0}};
    for (int c = 0; c < b; c++) {
        UNROLLED for (int r = 0; r < count; r++) {
            sums[r] += row_of(t, a + r)[c] * pivot_row[c];
        }
    }
    UNROLLED for (int r = 0; r < count; r++) {
        eliminate(t, a + r, b, sums[r]);
    }
}

static void take_root(Triangle t, int b) {
    Vector *row = row_of(t, b), least = LEAST_PIVOT * (1 + row[b]);
    Vector root = vector_max(row[b] - products(row, row, b), least);
    for (int lane = 0; lane < LANES; lane++)
        root[lane] = sqrt(root[lane]);
    row[b] = 1 / root;
}

/* Cholesky's L, with reciprocals on its diagonal. The last row becomes L^-1 b. A band of rows stays
 * in the cache while the rows above it pass. */
static void factor(Triangle t) {
    for (int first = 0; first <= t.size; first += ROWS_AT_ONCE) {
        int end = MIN(first + ROWS_AT_ONCE, t.size + 1);
        bool whole = end - first == ROWS_AT_ONCE;
        for (int b = 0; whole && b < first; b++)
            eliminate_rows(t, first, b, ROWS_AT_ONCE);
        for (int a = first; a < end; a++) {
            for (int b = whole ? first : 0; b < a; b++)
                eliminate_rows(t, a, b, 1);
            if (a < t.size)
                take_root(t, a);
        }
    }
}

static void substitute_back(Triangle t, System *systems, int count) {
    Vector *x = row_of(t, t.size);
    for (int a = t.size - 1; a >= 0; a--) {
        const Vector *row = row_of(t, a);
        x[a] *= row[a];
        for (int b = 0; b < a; b++)
            x[b] -= row[b] * x[a];
    }
    for (int lane = 0; lane < count; lane++)
        for (int a = 0; a < systems[lane].size; a++)
            systems[lane].values[a] = x[a][lane];
}

/* Replaces L by M = L^-1, and that by M'M. */
static void invert(Triangle t) {
    for (int a = 0; a < t.size; a++) {
        Vector *row = row_of(t, a);
        for (int c = 0; c < a; c++) {
            Vector weight = -row[c] * row[a];
            for (int b = 0; b < c; b++)
                row[b] += weight * row_of(t, c)[b];
            row[c] = weight * row_of(t, c)[c];
        }
    }
    for (int a = 0; a < t.size; a++) {
        Vector *row = row_of(t, a), diagonal = row[a];
        for (int b = 0; b <= a; b++)
            row[b] *= diagonal;
        for (int c = a + 1; c < t.size; c++) {
            const Vector *later = row_of(t, c), weight = later[a];
            for (int b = 0; b <= a; b++)
                row[b] += weight * later[b];
        }
    }
}

static void add_inverses(const SystemJob *job, const System *systems, int count, Triangle t) {
    for (int lane = 0; lane < count; lane++) {
        const System *system = &systems[lane];
        for (int a = 0; a < system->size; a++) {
            double *to = job->inverses + (size_t)system->index[a] * (size_t)job->dims;
            const double *from = (const double *)row_of(t, a) + lane;
            for (size_t b = 0; b <= (size_t)a; b++)
                to[system->index[b]] += from[b * LANES];
        }
    }
}

static void solve_lanes(const SystemJob *job, System *systems, int count) {
    Triangle t = {(Vector *)job->work, 0};
    for (int lane = 0; lane < count; lane++)
        t.size = MAX(t.size, systems[lane].size);
    load(job, systems, count, t);
    factor(t);
    Vector norms = products(row_of(t, t.size), row_of(t, t.size), t.size);
    for (int lane = 0; lane < count; lane++)
        systems[lane].norm = norms[lane];
    if (job->solutions)
        substitute_back(t, systems, count);
    if (job->inverses) {
        invert(t);
        add_inverses(job, systems, count, t);
    }
}

static void solve(const SystemJob *job, System *systems, int count) {
    for (int first = 0; first < count; first += LANES)
        solve_lanes(job, systems + first, MIN(LANES, count - first));
}

const SystemKernels KERNELS_HERE(system_kernels) = {solve};
