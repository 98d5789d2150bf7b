#include "input/memory/array.h"

#include <math.h>
#include <string.h>

enum { INLINE_VIEW = 12 }; /* a view holds text up to this length itself */

static inline const char *cell_at(const Array *array, int64_t index) {
    return (const char *)array->cells + (array->offset + index) * array->stride;
}

static inline bool bit_at(const void *bits, int64_t index) {
    return ((const uint8_t *)bits)[index >> 3] >> (index & 7) & 1;
}

static inline bool is_valid(const Array *array, int64_t index) {
    return !array->valid || bit_at(array->valid, array->offset + index);
}

/* Cells need not be aligned. */
#define LOAD(type, cell) (*(type *)memcpy(&(type){0}, cell, sizeof(type)))

static inline int64_t load_integer(const char *cell, int size, bool is_signed) {
    switch (size) {
    case 1:
        return is_signed ? LOAD(int8_t, cell) : LOAD(uint8_t, cell);
    case 2:
        return is_signed ? LOAD(int16_t, cell) : LOAD(uint16_t, cell);
    case 4:
        return is_signed ? (int64_t)LOAD(int32_t, cell) : (int64_t)LOAD(uint32_t, cell);
    default:
        return LOAD(int64_t, cell);
    }
}

static double load_half(const char *cell) {
    int bits = LOAD(uint16_t, cell), exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
    return exponent == 31 ? NAN : bits >> 15 ? -size : size;
}

/* A decimal's two's complement integer of several words, the lowest first. */
static double load_wide(const char *cell, int size) {
    bool negative = LOAD(int64_t, cell + size - 8) < 0;
    double magnitude = 0;
    for (int at = size - 8; at >= 0; at -= 8) {
        uint64_t word = LOAD(uint64_t, cell + at);
        magnitude = magnitude * 0x1p64 + (double)(negative ? ~word : word);
    }
    return negative ? -(magnitude + 1) : magnitude;
}

static double integer_number(const Array *array, const char *cell) {
    bool is_signed = array->type == CELLS_SIGNED;
    int64_t integer = load_integer(cell, array->size, is_signed);
    if (array->lowest_is_missing && integer == (array->size == 4 ? INT32_MIN : INT64_MIN))
        return NAN;
    double number = array->size > 8 ? load_wide(cell, array->size)
                    : is_signed     ? (double)integer
                                    : (double)(uint64_t)integer;
    if (array->divisor == 0)
        return array->multiplier == 0 ? number : number * array->multiplier;
    if (array->size != 8 || fabs(number) < 0x1p53 || array->divisor > 0x1p62)
        return number / array->divisor;
    /* Nanoseconds since 1970 have more digits than a double, and must be rounded only once. */
    int64_t unit = (int64_t)array->divisor, whole = integer / unit;
    return (double)whole + (double)(integer % unit) / array->divisor;
}

static void float_numbers(const Array *array, int64_t first, int count, double *restrict numbers) {
    const char *cell = cell_at(array, first);
    ptrdiff_t stride = array->stride;
    if (array->size == 8 && stride == 8)
        memcpy(numbers, cell, (size_t)count * sizeof *numbers);
    else if (array->size == 8)
        for (int i = 0; i < count; i++)
            numbers[i] = LOAD(double, cell + i * stride);
    else if (array->size == 4)
        for (int i = 0; i < count; i++)
            numbers[i] = LOAD(float, cell + i * stride);
    else
        for (int i = 0; i < count; i++)
            numbers[i] = load_half(cell + i * stride);
    for (int i = 0; i < count; i++)
        numbers[i] += numbers[i] * 0; /* NaN for an infinity, and no branch */
}

static void plain_numbers(const Array *array, int64_t first, int count, double *numbers) {
    if (array->type == CELLS_FLOAT)
        float_numbers(array, first, count, numbers);
    else if (array->type == CELLS_SIGNED || array->type == CELLS_UNSIGNED)
        for (int i = 0; i < count; i++)
            numbers[i] = integer_number(array, cell_at(array, first + i));
    else if (array->type == CELLS_BIT)
        for (int i = 0; i < count; i++)
            numbers[i] = bit_at(array->cells, array->offset + first + i);
    else
        for (int i = 0; i < count; i++)
            numbers[i] = NAN;
    for (int i = 0; array->valid && i < count; i++)
        numbers[i] = is_valid(array, first + i) ? numbers[i] : NAN;
}

/* The level that a cell stands for, or NONE. */
static int64_t level_at(const Array *array, int64_t index) {
    double code = NAN;
    plain_numbers(array, index, 1, &code);
    code -= array->first_level;
    return code >= 0 && code < (double)array->levels->length ? (int64_t)code : NONE;
}

void array_numbers(const Array *array, int64_t first, int count, double *numbers) {
    if (!array->levels) {
        plain_numbers(array, first, count, numbers);
        return;
    }
    for (int i = 0; i < count; i++) {
        int64_t level = level_at(array, first + i);
        numbers[i] = NAN;
        if (level != NONE)
            plain_numbers(array->levels, level, 1, &numbers[i]);
    }
}

static const char *plain_text(const Array *array, int64_t index, size_t *length) {
    const char *cell = cell_at(array, index);
    if (array->type == CELLS_POINTER) {
        const char *text = LOAD(const char *, cell);
        *length = text ? strlen(text) : 0;
        return text ? text : "";
    }
    if (array->type == CELLS_OFFSET) {
        int64_t start = load_integer(cell, array->size, true);
        *length = (size_t)(load_integer(cell + array->size, array->size, true) - start);
        return *length ? (const char *)array->texts[0] + start : "";
    }
    *length = LOAD(uint32_t, cell);
    if (*length <= INLINE_VIEW)
        return cell + 4;
    return (const char *)array->texts[LOAD(int32_t, cell + 8)] + LOAD(int32_t, cell + 12);
}

const char *array_text(const Array *array, int64_t index, size_t *length) {
    if (array->levels) {
        index = level_at(array, index);
        array = array->levels;
    }
    *length = 0;
    return index != NONE && is_valid(array, index) ? plain_text(array, index, length) : "";
}
