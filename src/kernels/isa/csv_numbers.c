/* Decimal text to doubles, a cell to each lane.
 *
 * A cell is loaded as one to three words of eight characters that end where it does. Its digits
 * make a whole number and its decimal mark a power of ten. While both are exact doubles, their
 * quotient is correctly rounded (Clinger 1990); longer numbers carry a remainder. */
#include <math.h>

#include "kernels/csv.h"
#include "kernels/isa/vector.h"

#ifdef __SSE2__
#include <immintrin.h>
#endif

#define INLINE static inline __attribute__((always_inline))

enum { WORD = 8, MOST_WORDS = 3, EXACT_POWERS = 23 };

/* What surrounds the digits. Each costs more to take off than the one before. */
typedef enum { BARE, QUOTED, LOOSE /* spaces, quotes, a plus sign, an exponent */ } Dress;

static const double EXACT_INTEGERS = 0x1p53;
static const uint64_t EACH_BYTE = 0x0101010101010101;
static const double POWERS[EXACT_POWERS] = {1,    1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                            1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                            1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

typedef uint64_t Words __attribute__((vector_size(sizeof(Vector))));
typedef uint8_t Bytes __attribute__((vector_size(sizeof(Vector))));
typedef int8_t Places __attribute__((vector_size(sizeof(Vector))));

/* ---- What differs between instruction sets ---- */

/* The number that each word's eight digits spell. */
INLINE Vector spell(Words digits) {
#if defined(__AVX512BW__)
    __m512i twos = _mm512_maddubs_epi16((__m512i)digits, _mm512_set1_epi16(1 << 8 | 10));
    __m512i fours = _mm512_madd_epi16(twos, _mm512_set1_epi32(1 << 16 | 100));
    Words high = (Words)_mm512_mul_epu32(fours, _mm512_set1_epi64(10000));
#elif defined(__AVX2__)
    __m256i twos = _mm256_maddubs_epi16((__m256i)digits, _mm256_set1_epi16(1 << 8 | 10));
    __m256i fours = _mm256_madd_epi16(twos, _mm256_set1_epi32(1 << 16 | 100));
    Words high = (Words)_mm256_mul_epu32(fours, _mm256_set1_epi64x(10000));
#else
    typedef uint16_t Twos __attribute__((vector_size(sizeof(Vector))));
    typedef uint32_t Fours __attribute__((vector_size(sizeof(Vector))));
    Fours twos = (Fours)((Twos)digits * (10 << 8 | 1) >> 8);
    Fours fours = (Fours)((Twos)twos * 100) << 16 >> 16;
    fours += twos >> 16;
    Words high = ((Words)fours & UINT32_MAX) * 10000;
#endif
    /* A whole number is the low bits of the double that is 2^52 more. */
    return (Vector)((high + ((Words)fours >> 32)) | (Words)vector_of(0x1p52)) - 0x1p52;
}

/* A bit for each lane that is not zero. */
INLINE uint64_t lanes_set(Words words) {
#if defined(__AVX512F__)
    return _mm512_test_epi64_mask((__m512i)words, (__m512i)words);
#elif defined(__AVX2__)
    return (uint64_t)_mm256_movemask_pd((__m256d)(words == 0)) ^ 0xF;
#else
    return (uint64_t)(words[0] != 0) | (uint64_t)(words[1] != 0) << 1;
#endif
}

#if defined(__FMA__) || defined(__ARM_FEATURE_FMA)
enum { CAN_FUSE = true };
#else
enum { CAN_FUSE = false };
#endif

/* a * b + c, rounded once if CAN_FUSE. */
INLINE Vector fuse(Vector a, Vector b, Vector c) {
#if defined(__AVX512F__)
    return _mm512_fmadd_pd(a, b, c);
#elif defined(__AVX2__)
    return _mm256_fmadd_pd(a, b, c);
#else
    return CAN_FUSE ? (Vector){fma(a[0], b[0], c[0]), fma(a[1], b[1], c[1])} : a * b + c;
#endif
}

/* ---- Gathering cells ---- */

typedef struct {
    _Alignas(Vector) uint64_t words[MOST_WORDS][TILE_ROWS]; /* the last characters first */
    uint64_t lengths[TILE_ROWS];                            /* in every byte */
    double up[TILE_ROWS], down[TILE_ROWS];                  /* the exponent, as two factors */
} Cells;

INLINE uint64_t load_word(const char *text) {
    uint64_t word = 0;
    memcpy(&word, text, sizeof word);
    return word;
}

/* Moves `end` back over an exponent, if there is one whose power is exact, and returns it. */
INLINE int take_exponent(const char *start, const char **end) {
    const char *at = *end;
    uint64_t others = (load_word(at - WORD) | ' ' * EACH_BYTE) ^ 'e' * EACH_BYTE;
    if (!((others - EACH_BYTE) & ~others & EACH_BYTE << 7))
        return 0;
    int size = 0;
    for (int place = 1; place <= 100 && (unsigned)(at[-1] - '0') <= 9; place *= 10)
        size += place * (*--at - '0');
    bool negative = at[-1] == '-', any = at < *end;
    at -= 1 + (negative | (at[-1] == '+'));
    if (!any || at <= start || (*at | ' ') != 'e' || size >= EXACT_POWERS)
        return 0;
    *end = at;
    return negative ? -size : size;
}

INLINE void undress(Dress dress, const char **start, const char **end) {
    while (dress == LOOSE && *start < *end && **start == ' ')
        ++*start;
    while (dress == LOOSE && *start < *end && (*end)[-1] == ' ')
        --*end;
    if (dress != BARE && **start == '"' && (*end)[-1] == '"')
        ++*start, --*end;
    if (dress == LOOSE && *end - *start > 1)
        *start += ((*start)[0] == '+') & ((unsigned)((*start)[1] - '0') <= 9);
}

/* Returns the length of the longest. */
INLINE size_t gather(const TileColumn *column, Dress dress, int words, Cells *cells) {
    const char *text = column->text;
    const uint32_t *edges = column->edges;
    size_t longest = 1, stride = column->stride;
    int rows = column->rows;
    for (int i = 0; i < rows; i++, edges += stride) {
        const char *start = text + (uint32_t)(edges[0] + 1), *end = text + edges[1];
        undress(dress, &start, &end);
        if (dress == LOOSE) {
            int exponent = take_exponent(start, &end);
            cells->up[i] = POWERS[MAX(exponent, 0)];
            cells->down[i] = POWERS[MAX(-exponent, 0)];
        }
        size_t length = (size_t)(end - start);
        longest = MAX(longest, length);
        cells->lengths[i] = length * EACH_BYTE;
        for (int k = 0; k < words; k++)
            cells->words[k][i] = load_word(end - (ptrdiff_t)WORD * (k + 1));
    }
    for (int i = rows; i % LANES; i++) {
        cells->lengths[i] = 0;
        cells->up[i] = cells->down[i] = 1;
        for (int k = 0; k < words; k++)
            cells->words[k][i] = 0;
    }
    return longest;
}

/* ---- Converting them ---- */

/* (whole + rest) / scale. `scale` is 0 until the decimal mark is met. */
typedef struct {
    Vector whole, rest, scale;
    Words negative, any_digit, marked, wrong; /* each true where not zero */
} Decimals;

/* Takes in the word that ends `k` words before its cell does. */
INLINE void add_word(Decimals *number, Words word, Words lengths, int k, int words, char decimal) {
    Places from_end = (Places)((Words){0} + (0x0102030405060708 + WORD * EACH_BYTE * (unsigned)k));
    Bytes inside = (Bytes)(from_end <= (Places)lengths);
    Bytes minus = (Bytes)((from_end == (Places)lengths) & ((Bytes)word == '-'));
    Bytes mark = (Bytes)((Bytes)word == (uint8_t)decimal) & inside;
    Bytes is_digit = inside & ~(mark | minus), digits = ((Bytes)word - '0') & is_digit;

    /* The digits before the mark move up one place, over it. */
    Words one = (Words)mark & EACH_BYTE, has_mark = (Words)(one != 0);
    Words before = (one - 1) & has_mark;
    Vector value = spell(((Words)digits & ~before) | ((Words)digits & before) << WORD);

    number->wrong |= (Words)(digits > 9) | (one & before) | (one & number->marked);
    number->marked |= has_mark;
    number->negative |= (Words)minus;
    number->any_digit |= (Words)is_digit;
    if (k == words - 1) {
        number->whole = value;
        number->scale = spell(one);
        return;
    }
    Vector shift = vector_select((Mask)has_mark, vector_of(1e7), vector_of(1e8));
    Vector whole = fuse(number->whole, shift, value);
    if (k == 0 && CAN_FUSE) {
        number->wrong |= (Words)(number->whole >= EXACT_INTEGERS);
        number->rest = fuse(number->whole, shift, -whole) + value;
    } else if (k == 0) {
        number->wrong |= (Words)(whole >= EXACT_INTEGERS);
    }
    number->whole = whole;
    number->scale = number->scale * 1e8 + spell(one);
}

/* The quotient is corrected by its remainder. The correction's own error is below 2^-50 of it, so
 * the sum rounds correctly unless a far larger change in the correction would alter it. */
INLINE Vector divide_long(Decimals *number, Vector scale) {
    Vector quotient = number->whole / scale;
    Vector correction = (fuse(-quotient, scale, number->whole) + number->rest) / scale;
    Vector result = fuse(correction, vector_of(1 + 0x1p-30), quotient);
    number->wrong |= (Words)(result != fuse(correction, vector_of(1 - 0x1p-30), quotient));
    return result;
}

INLINE uint64_t convert_lanes(const Cells *cells, int i, Dress dress, int words, char decimal,
                              double *values) {
    Words lengths = *(const Words *)&cells->lengths[i];
    Decimals number = {.wrong = (Words)(lengths > (unsigned)words * WORD * EACH_BYTE)};
#pragma GCC unroll 3
    for (int k = words - 1; k >= 0; k--)
        add_word(&number, *(const Words *)&cells->words[k][i], lengths, k, words, decimal);

    Vector scale = vector_select((Mask)number.marked, number.scale, vector_of(1));
    if (dress == LOOSE)
        scale *= vector_load(&cells->down[i]);
    if (dress == LOOSE || words == MOST_WORDS)
        number.wrong |= (Words)(scale > POWERS[EXACT_POWERS - 1]);
    if (dress == LOOSE) {
        Vector up = vector_load(&cells->up[i]);
        Mask grows = up > scale;
        Vector ratio = vector_select(grows, up, scale) / vector_select(grows, scale, up);
        number.wrong |= (Words)(grows & (number.rest != 0));
        number.whole *= vector_select(grows, ratio, vector_of(1));
        scale = vector_select(grows, vector_of(1), ratio);
    }
    bool is_long = words > 1 && CAN_FUSE && lanes_set((Words)(number.rest != 0));
    Vector size = is_long ? divide_long(&number, scale) : number.whole / scale;

    Words sign = (Words)(number.negative != 0) << 63, empty = (Words)(lengths == 0);
    vector_store(values + i,
                 vector_select((Mask)empty, vector_of(NAN), (Vector)((Words)size | sign)));
    return lanes_set(number.wrong | ((Words)(number.any_digit == 0) & ~empty)) << i;
}

/* Sets `needed` to the words that would have suited. */
INLINE uint64_t convert_as(const TileColumn *column, Dress dress, int words, int *needed,
                           double *values) {
    Cells cells;
    uint64_t left = 0;
    size_t longest = gather(column, dress, words, &cells);
    *needed = (int)CEIL_DIV(MIN(longest, (size_t)MOST_WORDS * WORD), WORD);
    if (longest > INT8_MAX) /* its length does not fit in a byte */
        return UINT64_MAX >> (TILE_ROWS - column->rows);
    char decimal = column->decimal;
    for (int i = 0, rows = column->rows; i < rows; i += LANES)
        left |= convert_lanes(&cells, i, dress, words, decimal, values);
    return left;
}

INLINE uint64_t convert_dressed(const TileColumn *column, Dress dress, NumberHabit *habit,
                                double *values) {
    for (int words = habit->extra_words + 1, needed = 0;; words = needed) {
        uint64_t left = words == 1   ? convert_as(column, dress, 1, &needed, values)
                        : words == 2 ? convert_as(column, dress, 2, &needed, values)
                                     : convert_as(column, dress, MOST_WORDS, &needed, values);
        habit->extra_words = (uint8_t)(needed - 1);
        if (needed <= words)
            return left;
    }
}

static uint64_t convert_by_habit(const TileColumn *column, NumberHabit *habit, double *values) {
    return habit->dress == BARE     ? convert_dressed(column, BARE, habit, values)
           : habit->dress == QUOTED ? convert_dressed(column, QUOTED, habit, values)
                                    : convert_dressed(column, LOOSE, habit, values);
}

/* Where many cells are left, it tries the next dress, and adopts one that leaves fewer. */
static uint64_t convert(const TileColumn *column, NumberHabit *habit, double *values) {
    uint64_t left = convert_by_habit(column, habit, values);
    for (NumberHabit next = *habit;
         left && next.dress < LOOSE && __builtin_popcountll(left) > column->rows / 8;) {
        int before = __builtin_popcountll(left);
        next.dress++;
        left = convert_by_habit(column, &next, values);
        if (__builtin_popcountll(left) < before)
            *habit = next;
    }
    return left;
}

const NumberKernels KERNELS_HERE(number_kernels) = {convert};
