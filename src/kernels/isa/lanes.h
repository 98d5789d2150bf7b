/* A vector seen as words of eight characters, and the operations on it that instruction sets do
 * differently.
 *
 * A set of bytes or of lanes is a mask register with AVX-512, and otherwise a vector with all ones
 * in its members. Either way it is combined with &, | and ~. */
#pragma once

#include "kernels/isa/vector.h"

typedef uint64_t Words __attribute__((vector_size(sizeof(Vector))));
typedef long long Quads __attribute__((vector_size(sizeof(Vector)))); /* as x86 spells them */
typedef int8_t Bytes __attribute__((vector_size(sizeof(Vector))));

static const uint64_t EACH_BYTE = 0x0101010101010101;

INLINE Words words_of(uint64_t word) {
    return word + (Words){0};
}

INLINE Words bytes_of(char byte) {
    return words_of((uint8_t)byte * EACH_BYTE);
}

INLINE Words less_one(Words words) {
    Words one = words_of(1);
#ifdef __AVX512F__
    /* Hidden, or GCC adds a -1 that it makes with vpternlog. That waits for its register's old
     * value, and so chains each turn of a loop to the one before. */
    __asm__("" : "+v"(one));
#endif
    return words - one;
}

#if defined(__AVX512BW__)

typedef __mmask64 ByteSet;
typedef __mmask8 LaneSet;

INLINE ByteSet bytes_equal(Words a, Words b) {
    return _mm512_cmpeq_epi8_mask((__m512i)a, (__m512i)b);
}

INLINE ByteSet bytes_above(Words a, Words b) {
    return _mm512_cmpgt_epi8_mask((__m512i)a, (__m512i)b);
}

INLINE Words bytes_keep(ByteSet set, Words bytes) {
    return (Words)_mm512_maskz_mov_epi8(set, (__m512i)bytes);
}

INLINE uint64_t bytes_bits(ByteSet set) {
    return set;
}

INLINE LaneSet lanes_zero(Words words) {
    return _mm512_testn_epi64_mask((__m512i)words, (__m512i)words);
}

INLINE Words lanes_select(LaneSet set, Words yes, Words no) {
    return (Words)_mm512_mask_mov_epi64((__m512i)no, set, (__m512i)yes);
}

INLINE uint64_t lanes_not_zero(Words words) {
    return _mm512_test_epi64_mask((__m512i)words, (__m512i)words);
}

#else

typedef Words ByteSet, LaneSet;

INLINE ByteSet bytes_equal(Words a, Words b) {
    return (Words)((Bytes)a == (Bytes)b);
}

/* As signed numbers. */
INLINE ByteSet bytes_above(Words a, Words b) {
    return (Words)((Bytes)a > (Bytes)b);
}

/* Zeros the others. */
INLINE Words bytes_keep(ByteSet set, Words bytes) {
    return set & bytes;
}

/* A bit for each byte. */
INLINE uint64_t bytes_bits(ByteSet set) {
#ifdef X86
    return (uint32_t)X86(movemask_epi8)((Quads)set);
#elif defined(WASM)
    return wasm_i8x16_bitmask((v128_t)set);
#else
    Words packed = (set & 0x8040201008040201) * EACH_BYTE >> 56;
    return packed[0] | packed[1] << 8;
#endif
}

INLINE LaneSet lanes_zero(Words words) {
#if defined(__SSE2__) && !defined(__SSE4_1__) /* which compares only halves */
    typedef uint32_t Halves __attribute__((vector_size(sizeof(Vector))));
    Halves halves = (Halves)((Halves)words == 0);
    return (Words)(halves & __builtin_shufflevector(halves, halves, 1, 0, 3, 2));
#else
    return (Words)(words == 0);
#endif
}

INLINE Words lanes_select(LaneSet set, Words yes, Words no) {
    return (set & yes) | (~set & no);
}

/* A bit for each such lane. */
INLINE uint64_t lanes_not_zero(Words words) {
#ifdef __AVX2__
    return (uint64_t)_mm256_movemask_pd((__m256d)lanes_zero(words)) ^ 0xF;
#else
    return (uint64_t)(words[0] != 0) | (uint64_t)(words[1] != 0) << 1;
#endif
}

#endif

/* Copies each word's low byte into its others. */
INLINE Words broadcast_low_bytes(Words bytes) {
#if defined(__AVX512BW__)
    Words lows = (Words){0, 8, 0, 8, 0, 8, 0, 8} * EACH_BYTE;
    return (Words)_mm512_shuffle_epi8((__m512i)bytes, (__m512i)lows);
#elif defined(__AVX2__)
    return (Words)_mm256_shuffle_epi8((__m256i)bytes, (__m256i)((Words){0, 8, 0, 8} * EACH_BYTE));
#elif defined(WASM)
    return (Words)__builtin_shufflevector((Bytes)bytes, (Bytes)bytes, 0, 0, 0, 0, 0, 0, 0, 0, 8, 8,
                                          8, 8, 8, 8, 8, 8);
#else
    bytes &= UINT8_MAX;
    bytes |= bytes << 8;
    bytes |= bytes << 16;
    return bytes | bytes << 32;
#endif
}

/* The number that each word's eight digits spell. */
INLINE Vector digits_value(Words digits) {
#if defined(__AVX512BW__)
    __m512i twos = _mm512_maddubs_epi16((__m512i)digits, _mm512_set1_epi16(1 << 8 | 10));
    __m512i fours = _mm512_madd_epi16(twos, _mm512_set1_epi32(1 << 16 | 100));
    Words high = (Words)_mm512_mul_epu32(fours, _mm512_set1_epi64(10000));
#elif defined(__AVX2__)
    __m256i twos = _mm256_maddubs_epi16((__m256i)digits, _mm256_set1_epi16(1 << 8 | 10));
    __m256i fours = _mm256_madd_epi16(twos, _mm256_set1_epi32(1 << 16 | 100));
    Words high = (Words)_mm256_mul_epu32(fours, _mm256_set1_epi64x(10000));
#elif defined(WASM)
    v128_t twos = wasm_u16x8_shr(wasm_i16x8_mul((v128_t)digits, wasm_i16x8_splat(10 << 8 | 1)), 8);
    v128_t fours = wasm_i32x4_dot_i16x8(twos, wasm_i32x4_splat(1 << 16 | 100));
    Words high = (Words)wasm_i32x4_mul(fours, (v128_t)words_of(10000));
#else
    typedef uint16_t Twos __attribute__((vector_size(sizeof(Vector))));
    typedef uint32_t Fours __attribute__((vector_size(sizeof(Vector))));
    Fours twos = (Fours)((Twos)digits * (10 << 8 | 1) >> 8);
    Fours fours = ((Fours)((Twos)twos * 100) & UINT16_MAX) + (twos >> 16);
    Words high = ((Words)fours & UINT32_MAX) * 10000;
#endif
    /* A whole number is the low bits of the double that is 2^52 more. */
    return (Vector)((high + ((Words)fours >> 32)) | (Words)vector_of(0x1p52)) - 0x1p52;
}

/* `digits_value` for words that have at most one digit, a 1. */
INLINE Vector power_value(Words one) {
#if defined(__AVX512CD__)
    const Vector powers = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7};
    __m512i zeros = _mm512_srli_epi64(_mm512_lzcnt_epi64((__m512i)one), 3);
    return _mm512_permutex2var_pd(powers, zeros, vector_of(0));
#else
    return digits_value(one);
#endif
}

/* Not zero in each byte that is no digit's value. */
INLINE Words bytes_beyond_nine(Words bytes) {
#ifdef X86
    return (Words)X86(subs_epu8)((Quads)bytes, (Quads)bytes_of(9));
#elif defined(WASM)
    return (Words)wasm_u8x16_sub_sat((v128_t)bytes, (v128_t)bytes_of(9));
#else
    return (bytes | (bytes + bytes_of(6))) & ~bytes_of(0xF);
#endif
}
