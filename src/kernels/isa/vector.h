/* A vector of doubles as wide as the instruction set being compiled for. */
#pragma once

#include <stdint.h>
#include <string.h>

#if defined(__AVX512F__)
enum { LANES = 8, REGISTERS = 32 };
#elif defined(__AVX2__)
enum { LANES = 4, REGISTERS = 16 };
#else
enum { LANES = 2, REGISTERS = 16 };
#endif

#define UNROLLED _Pragma("GCC unroll 8")

typedef double Vector __attribute__((vector_size(LANES * sizeof(double))));
/* The result of comparing vectors: all ones in each lane where it holds. */
typedef int64_t Mask __attribute__((vector_size(LANES * sizeof(double))));

static inline Vector vector_load(const double *values) {
    Vector vector;
    memcpy(&vector, values, sizeof vector);
    return vector;
}

static inline void vector_store(double *values, Vector vector) {
    memcpy(values, &vector, sizeof vector);
}

static inline Vector vector_of(double value) {
    return value - (Vector){0};
}

static inline Vector vector_select(Mask mask, Vector yes, Vector no) {
    return (Vector)((mask & (Mask)yes) | (~mask & (Mask)no));
}

static inline Vector vector_max(Vector a, Vector b) {
    return vector_select(a > b, a, b);
}

/* To within `bound` of zero. NaN stays NaN. */
static inline Vector vector_clamp(Vector vector, double bound) {
    Vector high = vector_of(bound);
    return vector_select(vector > high, high, vector_max(-high, vector));
}

static inline double vector_sum(Vector vector) {
    double sum = 0;
    for (int lane = 0; lane < LANES; lane++)
        sum += vector[lane];
    return sum;
}
