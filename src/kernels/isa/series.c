#include "kernels/series.h"

#include "base/common.h"
#include "kernels/isa/vector.h"

#define AT(values) (*(Floats *)(values))

static bool narrow(const double *z, int count, float clip, float *out) {
    Ints missing = {0};
    for (int i = 0; i < count; i += FLOAT_LANES) {
        Floats x = floats_from(vector_load(z + i), vector_load(z + i + LANES));
        missing |= (Ints)x == INT32_MIN;
        AT(out + i) = floats_clamp(x, clip);
    }
    if (!ints_any(missing))
        return false;
    for (int i = 0; i < count; i++)
        out[i] = z[i] == 0 && signbit(z[i]) ? NAN : out[i];
    return true;
}

INLINE void subtract_so_many(const float *x, const float *const *others, const float *weights,
                             int terms, int count, float *out) {
    for (int i = 0; i < count; i += FLOAT_LANES) {
        Floats left = AT(x + i);
        UNROLLED for (int k = 0; k < terms; k++) {
            left -= weights[k] * AT(others[k] + i);
        }
        AT(out + i) = left;
    }
}

static void subtract(const float *x, const float *const *others, const float *weights, int terms,
                     int count, float *out) {
    if (terms == TERMS_AT_ONCE)
        subtract_so_many(x, others, weights, TERMS_AT_ONCE, count, out);
    else
        subtract_so_many(x, others, weights, terms, count, out);
}

#define EVERY_OTHER(lane, first) (2 * (lane) + (first))
#define ONE_BACK(lane, unused) (FLOAT_LANES - 1 + (lane))

INLINE Floats add_pairs(Floats a, Floats b) {
#if defined(__AVX2__) && !defined(__AVX512F__) /* where a shuffle across halves is slow */
    Floats sums = __builtin_shufflevector(a, b, 0, 2, 8, 10, 4, 6, 12, 14) +
                  __builtin_shufflevector(a, b, 1, 3, 9, 11, 5, 7, 13, 15);
    return (Floats)__builtin_shufflevector((Vector)sums, (Vector)sums, 0, 2, 1, 3);
#else
    return __builtin_shufflevector(a, b, EACH_LANE(EVERY_OTHER, 0)) +
           __builtin_shufflevector(a, b, EACH_LANE(EVERY_OTHER, 1));
#endif
}

/* The terms of a mean, in order: the values themselves, or their roughness. */
typedef struct {
    const float *x;
    bool rough;
    Floats last; /* its last lane comes before x */
} Terms;

/* Halving a float's bits halves its exponent. That is within 6% of its square root, and exact at 1,
 * which will do where only ratios matter. */
INLINE Floats root_of_step(Floats now, Floats last) {
    Ints step = (Ints)(now - last) & INT32_MAX;
    return (Floats)ints_select((Floats)step > 0, (step >> 1) + (127 << 22), step);
}

INLINE Floats next_terms(Terms *terms) {
    Floats now = AT(terms->x), last = terms->last;
    terms->x += FLOAT_LANES;
    terms->last = now;
    return terms->rough
               ? root_of_step(now, __builtin_shufflevector(last, now, EACH_LANE(ONE_BACK, 0)))
               : now;
}

INLINE float next_term(Terms *terms) {
    Floats now = floats_of(*terms->x++), last = floats_of(terms->last[FLOAT_LANES - 1]);
    terms->last = now;
    return terms->rough ? root_of_step(now, last)[0] : now[0];
}

/* Adds neighbours, and then neighbouring sums, until one vector is left. */
INLINE Floats add_down(Floats *left, int vectors) {
    UNROLLED for (; vectors > 1; vectors /= 2) {
        UNROLLED for (int v = 0; v < vectors / 2; v++) {
            left[v] = add_pairs(left[2 * v], left[2 * v + 1]);
        }
    }
    return left[0];
}

/* Its order is the same on every instruction set. */
INLINE float long_sum(Terms *terms, int count) {
    enum { VECTORS = SERIES_PADDING / FLOAT_LANES };
    Floats sums[VECTORS] = {{0}};
    for (int i = 0; i < count; i += SERIES_PADDING) {
        UNROLLED for (int v = 0; v < VECTORS; v++) {
            sums[v] += next_terms(terms);
        }
    }
    Floats left = add_down(sums, VECTORS);
    UNROLLED for (int lanes = FLOAT_LANES; lanes > 1; lanes /= 2) {
        left = add_pairs(left, left);
    }
    return left[0];
}

INLINE float sum_of(Terms *terms, int count) {
    int i = count / SERIES_PADDING * SERIES_PADDING;
    float sum = i > 0 ? long_sum(terms, i) : 0;
    for (; i + 4 <= count; i += 4) {
        float a = next_term(terms), b = next_term(terms), c = next_term(terms),
              d = next_term(terms);
        sum += (a + b) + (c + d);
    }
    for (; i < count; i++)
        sum += next_term(terms);
    return sum;
}

INLINE int means_of(Terms terms, int count, int size, float *out) {
    int done = 0;
    for (; size == 4 && count >= 4 * FLOAT_LANES; count -= 4 * FLOAT_LANES, done += FLOAT_LANES) {
        Floats four[4];
        UNROLLED for (int v = 0; v < 4; v++) {
            four[v] = next_terms(&terms);
        }
        AT(out + done) = add_down(four, 4) / 4;
    }
    for (; count > 0; count -= size)
        out[done++] = sum_of(&terms, MIN(size, count)) / (float)MIN(size, count);
    return done;
}

static int means(const float *x, int count, int size, float *out) {
    return means_of((Terms){.x = x}, count, size, out);
}

static int roughness(const float *x, int count, int size, float *out) {
    return means_of((Terms){x, true, floats_of(x[1])}, count, size, out);
}

const SeriesKernels KERNELS_HERE(series_kernels) = {narrow, subtract, means, roughness};
