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

INLINE Floats add_pairs(Floats a, Floats b) {
    return __builtin_shufflevector(a, b, EACH_LANE(EVERY_OTHER, 0)) +
           __builtin_shufflevector(a, b, EACH_LANE(EVERY_OTHER, 1));
}

static void quarter(const float *x, int count, float *out) {
    int i = 0;
    for (; i + FLOAT_LANES <= count / 4; i += FLOAT_LANES, x += 4 * FLOAT_LANES)
        AT(out + i) = add_pairs(add_pairs(AT(x), AT(x + FLOAT_LANES)),
                                add_pairs(AT(x + 2 * FLOAT_LANES), AT(x + 3 * FLOAT_LANES))) /
                      4;
    for (; i < count / 4; i++, x += 4)
        out[i] = ((x[0] + x[1]) + (x[2] + x[3])) / 4;
}

/* Halving a float's bits halves its exponent. That is within 6% of its square root, and exact at 1,
 * which will do where only ratios matter. */
INLINE Floats root_of_step(Floats now, Floats last) {
    Ints step = (Ints)(now - last) & INT32_MAX;
    return (Floats)ints_select((Floats)step > 0, (step >> 1) + (127 << 22), step);
}

#define ONE_BACK(lane, unused) (FLOAT_LANES - 1 + (lane))

static void roughness(const float *x, int count, float *out) {
    Floats last = floats_of(x[1]);
    for (int i = 0; i < count; i += FLOAT_LANES) {
        Floats now = AT(x + i);
        AT(out + i) = root_of_step(now, __builtin_shufflevector(last, now, EACH_LANE(ONE_BACK, 0)));
        last = now;
    }
}

/* Pairs are added, and then pairs of those, in the same order on every instruction set. */
INLINE float sum_of_lanes(const Floats *sums, int vectors) {
    Floats left[SERIES_PADDING / FLOAT_LANES];
    UNROLLED for (int v = 0; v < vectors; v++) {
        left[v] = sums[v];
    }
    UNROLLED for (; vectors > 1; vectors /= 2) {
        UNROLLED for (int v = 0; v < vectors / 2; v++) {
            left[v] = add_pairs(left[2 * v], left[2 * v + 1]);
        }
    }
    UNROLLED for (int lanes = FLOAT_LANES; lanes > 1; lanes /= 2) {
        left[0] = add_pairs(left[0], left[0]);
    }
    return left[0][0];
}

INLINE float sum_of(const float *x, int count) {
    enum { VECTORS = SERIES_PADDING / FLOAT_LANES };
    Floats sums[VECTORS] = {{0}};
    int i = 0;
    for (; i + SERIES_PADDING <= count; i += SERIES_PADDING) {
        UNROLLED for (int v = 0; v < VECTORS; v++) {
            sums[v] += AT(x + i + v * FLOAT_LANES);
        }
    }
    float sum = i > 0 ? sum_of_lanes(sums, VECTORS) : 0;
    for (; i + 4 <= count; i += 4)
        sum += (x[i] + x[i + 1]) + (x[i + 2] + x[i + 3]);
    for (; i < count; i++)
        sum += x[i];
    return sum;
}

static void means(const float *x, int count, int size, float *out) {
    int first = size == 4 ? count / 4 * 4 : 0;
    quarter(x, first, out);
    for (out += first / 4; first < count; first += size) {
        int length = MIN(size, count - first);
        *out++ = sum_of(x + first, length) / (float)length;
    }
}

const SeriesKernels KERNELS_HERE(series_kernels) = {narrow, subtract, quarter, roughness, means};
