/* Separators as bit masks, after Langdale and Lemire, "Parsing gigabytes of JSON per second". */
#include <string.h>

#include "kernels/csv.h"

#ifdef __SSE2__
#include <immintrin.h>
#endif

enum { STEP = 64 };

/* A bit for each of the next STEP bytes that equals `c`. */
static inline uint64_t match(const char *text, char c) {
#if defined(__AVX512BW__)
    return _mm512_cmpeq_epi8_mask(_mm512_loadu_si512(text), _mm512_set1_epi8(c));
#else
#if defined(__AVX2__)
    typedef char Bytes __attribute__((vector_size(32)));
#else
    typedef char Bytes __attribute__((vector_size(16)));
#endif
    uint64_t bits = 0;
    for (size_t at = 0; at < STEP; at += sizeof(Bytes)) {
        Bytes bytes;
        memcpy(&bytes, text + at, sizeof bytes);
#if defined(__AVX2__)
        bits |= (uint64_t)(uint32_t)_mm256_movemask_epi8((__m256i)(bytes == c)) << at;
#elif defined(__SSE2__)
        bits |= (uint64_t)_mm_movemask_epi8((__m128i)(bytes == c)) << at;
#else
        typedef uint64_t Halves __attribute__((vector_size(16)));
        Halves packed = ((Halves)(bytes == c) & 0x8040201008040201) * 0x0101010101010101 >> 56;
        bits |= (packed[0] | packed[1] << 8) << at;
#endif
    }
    return bits;
#endif
}

static inline uint64_t match_line_ends(const char *text) {
    return match(text, '\n') | match(text, '\r');
}

/* All bits up to the lowest that is set; all of them if none is. */
static inline uint64_t up_to_first(uint64_t bits) {
    return bits ^ (bits - 1);
}

/* Each bit becomes the parity of the bits up to it. */
static inline uint64_t running_parity(uint64_t bits) {
#ifdef __PCLMUL__
    __m128i product = _mm_clmulepi64_si128(_mm_cvtsi64_si128((int64_t)bits), _mm_set1_epi8(-1), 0);
    return (uint64_t)_mm_cvtsi128_si64(product);
#else
    for (int shift = 1; shift < STEP; shift *= 2)
        bits ^= bits << shift;
    return bits;
#endif
}

/* Lists the places of the set bits. It writes in groups, and so past the last, because a loop that
 * stopped exactly would be mispredicted at almost every step. */
static inline int list_bits(uint64_t bits, uint32_t base, uint32_t *places) {
    int count = __builtin_popcountll(bits), done = 0;
#ifdef __AVX512VBMI2__
    const __m512i ramp = _mm512_set_epi64(
        0x3F3E3D3C3B3A3938, 0x3736353433323130, 0x2F2E2D2C2B2A2928, 0x2726252423222120,
        0x1F1E1D1C1B1A1918, 0x1716151413121110, 0x0F0E0D0C0B0A0908, 0x0706050403020100);
    __m512i packed = _mm512_maskz_compress_epi8(bits, ramp);
    do {
        __m512i group = _mm512_cvtepu8_epi32(_mm512_castsi512_si128(packed));
        _mm512_storeu_si512(places + done, _mm512_add_epi32(group, _mm512_set1_epi32((int)base)));
        packed = _mm512_alignr_epi32(packed, packed, 4);
        done += 16;
    } while (done < count);
#else
    enum { GROUP = 12 };
    do {
#pragma GCC unroll 12
        for (int i = 0; i < GROUP; i++) {
            uint32_t place = base + (uint32_t)(bits ? __builtin_ctzll(bits) : STEP);
            __asm__("" : "+r"(place)); /* packing these into a vector is slower than storing them */
            places[done + i] = place;
            bits &= bits - 1;
        }
        done += GROUP;
    } while (done < count);
#endif
    return count;
}

static const char *find_end(const char *text, bool *odd_quotes) {
    for (uint64_t quotes = 0;; text += STEP) {
        uint64_t ends = match_line_ends(text);
        quotes ^= match(text, '"') & up_to_first(ends);
        if (ends) {
            *odd_quotes = __builtin_parityll(quotes);
            return text + __builtin_ctzll(ends);
        }
    }
}

static int split(const char *text, uint32_t start, char delimiter, uint32_t *edges, int room) {
    /* What the last byte of the previous step was. */
    uint64_t was_inside = 0, was_separator = 1, was_closer = 0;
    int count = 0;
    edges[0] = start - 1;
    for (uint32_t at = start; count <= room; at += STEP) {
        uint64_t ends = match_line_ends(text + at), line = up_to_first(ends);
        uint64_t separators = (match(text + at, delimiter) | ends) & line;
        uint64_t quotes = match(text + at, '"') & line;
        if (quotes | was_inside | was_closer) {
            uint64_t inside = running_parity(quotes) ^ -was_inside;
            uint64_t openers = quotes & inside, closers = quotes & ~inside;
            separators &= ~inside;
            uint64_t after_closer = closers << 1 | was_closer;
            uint64_t may_open = separators << 1 | was_separator | after_closer;
            if ((openers & ~may_open) | (after_closer & ~(separators | openers)) |
                (ends & line & inside))
                return NONE;
            was_inside = inside >> (STEP - 1);
            was_closer = closers >> (STEP - 1);
        }
        was_separator = separators >> (STEP - 1);
        count += list_bits(separators, at, edges + 1 + count);
        if (ends)
            return count <= room ? count : NONE;
    }
    return NONE;
}

const LineKernels KERNELS_HERE(line_kernels) = {find_end, split};
