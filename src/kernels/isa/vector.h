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

/* Sums across a vector are taken in four lanes on every instruction set, so that all round alike.
 */
enum { SUM_LANES = 4 };
typedef double Sums __attribute__((vector_size(SUM_LANES * sizeof(double)), aligned(8), may_alias));

#define SUMS_AT(values) (*(const Sums *)(values))
#define SUMS_TOTAL(sums) (((sums)[0] + (sums)[1]) + ((sums)[2] + (sums)[3]))

/* Twice as many lanes in single precision. */
enum { FLOAT_LANES = 2 * LANES };
typedef float Floats
    __attribute__((vector_size(FLOAT_LANES * sizeof(float)), aligned(4), may_alias));
typedef int32_t Ints
    __attribute__((vector_size(FLOAT_LANES * sizeof(float)), aligned(4), may_alias));

static inline Floats floats_of(float value) {
    return value - (Floats){0};
}

static inline Ints ints_select(Ints mask, Ints yes, Ints no) {
    return (mask & yes) | (~mask & no);
}

static inline Floats floats_select(Ints mask, Floats yes, Floats no) {
    return (Floats)ints_select(mask, (Ints)yes, (Ints)no);
}

static inline Floats floats_max(Floats a, Floats b) {
    return floats_select(a > b, a, b);
}

static inline Floats floats_clamp(Floats floats, float bound) {
    Floats high = floats_of(bound);
    return floats_select(floats > high, high, floats_max(-high, floats));
}
