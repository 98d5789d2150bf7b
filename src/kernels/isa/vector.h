/* A vector of doubles as wide as the instruction set being compiled for. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <immintrin.h>
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#define WASM
#endif

#if defined(__AVX512F__)
enum { LANES = 8, REGISTERS = 32 };
#define X86(name) _mm512_##name
#elif defined(__AVX2__)
enum { LANES = 4, REGISTERS = 16 };
#define X86(name) _mm256_##name
#else
enum { LANES = 2, REGISTERS = 16 };
#ifdef __SSE2__
#define X86(name) _mm_##name
#endif
#endif

#if defined(__FMA__) || defined(__ARM_FEATURE_FMA)
enum { CAN_FUSE = true };
#else
enum { CAN_FUSE = false };
#endif

#define INLINE static inline __attribute__((always_inline))
#ifdef __clang__ /* which unrolls these unasked; told to, it leaves their arrays in memory */
#define UNROLLED
#else
#define UNROLLED _Pragma("GCC unroll 16")
#endif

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

/* These give `b` if either is NaN. */
static inline Vector vector_max(Vector a, Vector b) {
#ifdef X86
    return X86(max_pd)(a, b);
#elif defined(WASM)
    return (Vector)wasm_f64x2_pmax((v128_t)b, (v128_t)a);
#else
    return vector_select(a > b, a, b);
#endif
}

static inline Vector vector_min(Vector a, Vector b) {
#ifdef X86
    return X86(min_pd)(a, b);
#elif defined(WASM)
    return (Vector)wasm_f64x2_pmin((v128_t)b, (v128_t)a);
#else
    return vector_select(a < b, a, b);
#endif
}

/* To within `bound` of zero. NaN stays NaN. */
static inline Vector vector_clamp(Vector vector, double bound) {
    return vector_min(vector_of(bound), vector_max(vector_of(-bound), vector));
}

/* a * b + c, rounded once if CAN_FUSE. */
static inline double scalar_fuse(double a, double b, double c) {
    return CAN_FUSE ? fma(a, b, c) : a * b + c;
}

static inline Vector vector_fuse(Vector a, Vector b, Vector c) {
#ifdef __FMA__
    return X86(fmadd_pd)(a, b, c);
#else
    return (Vector){scalar_fuse(a[0], b[0], c[0]), scalar_fuse(a[1], b[1], c[1])};
#endif
}

/* Sums across a vector are taken in four lanes, so that every instruction set adds in one order. */
enum { SUM_LANES = 4 };
typedef double Sums __attribute__((vector_size(SUM_LANES * sizeof(double)), aligned(8), may_alias));

#define SUMS_AT(values) (*(const Sums *)(values))
#define SUMS_TOTAL(sums) (((sums)[0] + (sums)[1]) + ((sums)[2] + (sums)[3]))

/* As many such sums as fill a register. Each adds the products of `a` and its own one of `b`. */
#if defined(__AVX512F__)
enum { SUMS_ABREAST = 2 };
typedef Vector SumsAbreast;
#define SUMS_ADD_PRODUCTS(sums, a, b, i)                                                           \
    ((sums) = vector_fuse(_mm512_broadcast_f64x4(SUMS_AT((a) + (i))),                              \
                          _mm512_insertf64x4(_mm512_castpd256_pd512(SUMS_AT((b)[0] + (i))),        \
                                             SUMS_AT((b)[1] + (i)), 1),                            \
                          sums))
#else
enum { SUMS_ABREAST = 1 };
typedef Sums SumsAbreast;
#ifdef __FMA__
#define SUMS_ADD_PRODUCTS(sums, a, b, i)                                                           \
    ((sums) = vector_fuse(SUMS_AT((a) + (i)), SUMS_AT((b)[0] + (i)), sums))
#else
#define SUMS_ADD_PRODUCTS(sums, a, b, i) ((sums) += SUMS_AT((a) + (i)) * SUMS_AT((b)[0] + (i)))
#endif
#endif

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
#ifdef X86
    return X86(max_ps)(a, b);
#elif defined(WASM)
    return (Floats)wasm_f32x4_pmax((v128_t)b, (v128_t)a);
#else
    return floats_select(a > b, a, b);
#endif
}

static inline Floats floats_min(Floats a, Floats b) {
#ifdef X86
    return X86(min_ps)(a, b);
#elif defined(WASM)
    return (Floats)wasm_f32x4_pmin((v128_t)b, (v128_t)a);
#else
    return floats_select(a < b, a, b);
#endif
}

static inline Floats floats_clamp(Floats floats, float bound) {
    return floats_min(floats_of(bound), floats_max(floats_of(-bound), floats));
}

static inline Floats floats_fuse(Floats a, Floats b, Floats c) {
#ifdef __FMA__
    return X86(fmadd_ps)(a, b, c);
#else
    if (!CAN_FUSE)
        return a * b + c;
    for (int lane = 0; lane < FLOAT_LANES; lane++)
        c[lane] = fmaf(a[lane], b[lane], c[lane]);
    return c;
#endif
}

static inline Floats floats_from(Vector low, Vector high) {
#if defined(__AVX512F__)
    return _mm512_insertf32x8(_mm512_castps256_ps512(_mm512_cvtpd_ps(low)), _mm512_cvtpd_ps(high),
                              1);
#elif defined(__AVX2__)
    return _mm256_set_m128(_mm256_cvtpd_ps(high), _mm256_cvtpd_ps(low));
#elif defined(WASM)
    return (Floats)wasm_i64x2_shuffle(wasm_f32x4_demote_f64x2_zero((v128_t)low),
                                      wasm_f32x4_demote_f64x2_zero((v128_t)high), 0, 2);
#else
    return (Floats){(float)low[0], (float)low[1], (float)high[0], (float)high[1]};
#endif
}

/* Whether a comparison holds in any lane. */
static inline bool ints_any(Ints mask) {
#if defined(__AVX512F__)
    return _mm512_movepi32_mask((__m512i)mask);
#elif defined(X86)
    return X86(movemask_ps)((Floats)mask);
#elif defined(WASM)
    return wasm_v128_any_true(mask);
#else
    return mask[0] | mask[1] | mask[2] | mask[3];
#endif
}

/* A list of f(lane, argument) for each lane of a vector of floats. */
#define FOUR_LANES(f, first, x) f(first, x), f((first) + 1, x), f((first) + 2, x), f((first) + 3, x)
#if defined(__AVX512F__)
#define EACH_LANE(f, x)                                                                            \
    FOUR_LANES(f, 0, x), FOUR_LANES(f, 4, x), FOUR_LANES(f, 8, x), FOUR_LANES(f, 12, x)
#elif defined(__AVX2__)
#define EACH_LANE(f, x) FOUR_LANES(f, 0, x), FOUR_LANES(f, 4, x)
#else
#define EACH_LANE(f, x) FOUR_LANES(f, 0, x)
#endif

/* In each square of twice that side, exchanges the two blocks that are off its diagonal. */
#define UPPER_LANE(lane, side) ((lane) & (side) ? FLOAT_LANES + (lane) - (side) : (lane))
#define LOWER_LANE(lane, side) ((lane) & (side) ? FLOAT_LANES + (lane) : (lane) + (side))
#define EXCHANGE_BLOCKS(rows, side)                                                                \
    UNROLLED for (int n = 0; (side) < FLOAT_LANES && n < FLOAT_LANES / 2; n++) {                   \
        int i = n + (n & -(side));                                                                 \
        Floats upper = (rows)[i], lower = (rows)[i + (side)];                                      \
        (rows)[i] =                                                                                \
            __builtin_shufflevector(upper, lower, EACH_LANE(UPPER_LANE, (side) % FLOAT_LANES));    \
        (rows)[i + (side)] =                                                                       \
            __builtin_shufflevector(upper, lower, EACH_LANE(LOWER_LANE, (side) % FLOAT_LANES));    \
    }

/* Eklundh's method (1972). */
INLINE void floats_transpose(Floats rows[FLOAT_LANES]) {
    EXCHANGE_BLOCKS(rows, 1)
    EXCHANGE_BLOCKS(rows, 2)
    EXCHANGE_BLOCKS(rows, 4)
    EXCHANGE_BLOCKS(rows, 8)
}
