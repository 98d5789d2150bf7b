/* Plain loops, which the compiler turns into each instruction set's vectors. */
#include "kernels/series.h"

#include <math.h>
#include <string.h>

#include "base/common.h"

static bool narrow(const double *restrict z, int count, float clip, float *restrict out) {
    int missing = 0;
    for (int i = 0; i < count; i++) {
        float x = (float)z[i], raised = x > -clip ? x : -clip;
        int32_t bits = 0;
        memcpy(&bits, &x, sizeof bits);
        missing |= bits == INT32_MIN;
        out[i] = raised < clip ? raised : clip;
    }
    for (int i = 0; missing && i < count; i++)
        out[i] = z[i] == 0 && signbit(z[i]) ? NAN : out[i];
    return missing;
}

static void subtract(const float *x, const float *restrict other, float weight, int count,
                     float *out) {
    for (int i = 0; i < count; i++)
        out[i] = x[i] - weight * other[i];
}

static void quarter(const float *restrict x, int count, float *restrict out) {
    for (ptrdiff_t i = 0; i < count / 4; i++)
        out[i] = ((x[4 * i] + x[4 * i + 1]) + (x[4 * i + 2] + x[4 * i + 3])) / 4;
}

static void roughness(const float *restrict x, int count, float *restrict out) {
    for (int i = 1; i < count; i++)
        out[i] = sqrtf(fabsf(x[i] - x[i - 1]));
    out[0] = out[1];
}

/* In the same order on every instruction set. */
static float sum_of(const float *x, int count) {
    enum { ABREAST = 8 };
    typedef float Eight
        __attribute__((vector_size(ABREAST * sizeof(float)), aligned(4), may_alias));
    Eight sums = {0};
    int i = 0;
    for (; i + ABREAST <= count; i += ABREAST)
        sums += *(const Eight *)(x + i);
    float sum =
        ((sums[0] + sums[4]) + (sums[1] + sums[5])) + ((sums[2] + sums[6]) + (sums[3] + sums[7]));
    for (; i < count; i++)
        sum += x[i];
    return sum;
}

static void means(const float *x, int count, int size, float *out) {
    int first = 0;
    if (size == 4) {
        quarter(x, count, out);
        first = count / 4 * 4;
    }
    for (float *mean = out + first / size; first < count; first += size) {
        int length = MIN(size, count - first);
        *mean++ = sum_of(x + first, length) / (float)length;
    }
}

const SeriesKernels KERNELS_HERE(series_kernels) = {narrow, subtract, quarter, roughness, means};
