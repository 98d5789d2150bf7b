#include "input/memory/array.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/number.h"
#include "input/memory/decimals.h"
#include "table/time_text.h"

enum {
    INLINE_VIEW = 12,   /* a view holds text up to this length itself */
    DAYS_PER_MONTH = 30 /* in an interval, as SQL databases count it */
};

static inline const char *cell_at(const Array *array, int64_t index) {
    return (const char *)array->cells + (array->offset + index) * array->stride;
}

static inline bool bit_at(const void *bits, int64_t index) {
    return ((const uint8_t *)bits)[index >> 3] >> (index & 7) & 1;
}

static inline bool is_valid(const Array *array, int64_t index) {
    return (!array->valid || bit_at(array->valid, array->offset + index)) &&
           (!array->valid_rows || bit_at(array->valid_rows, array->row_offset + index));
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

/* Months; or days and milliseconds; or months, days and nanoseconds. */
static double load_interval(const char *cell, int size) {
    double first = LOAD(int32_t, cell);
    if (size == 4)
        return first * DAYS_PER_MONTH * SECONDS_PER_DAY;
    double second = LOAD(int32_t, cell + 4);
    if (size == 8)
        return (first * SECONDS_PER_DAY * 1e3 + second) / 1e3;
    double days = first * DAYS_PER_MONTH + second;
    return (days * SECONDS_PER_DAY * 1e9 + (double)LOAD(int64_t, cell + 8)) / 1e9;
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
        decimals_of_floats(cell, stride, count, numbers);
    else
        for (int i = 0; i < count; i++)
            numbers[i] = decimal_of_half(LOAD(uint16_t, cell + i * stride));
    for (int i = 0; i < count; i++)
        numbers[i] += numbers[i] * 0; /* NaN for an infinity, and no branch */
}

static void plain_numbers(const Array *array, int64_t first, int count, double *numbers) {
    if (array->type == CELLS_FLOAT)
        float_numbers(array, first, count, numbers);
    else if (array->type == CELLS_SIGNED || array->type == CELLS_UNSIGNED)
        for (int i = 0; i < count; i++)
            numbers[i] = integer_number(array, cell_at(array, first + i));
    else if (array->type == CELLS_INTERVAL)
        for (int i = 0; i < count; i++)
            numbers[i] = load_interval(cell_at(array, first + i), array->size);
    else if (array->type == CELLS_BIT)
        for (int i = 0; i < count; i++)
            numbers[i] = bit_at(array->cells, array->offset + first + i);
    else
        for (int i = 0; i < count; i++)
            numbers[i] = NAN;
    for (int i = 0; (array->valid || array->valid_rows) && i < count; i++)
        numbers[i] = is_valid(array, first + i) ? numbers[i] : NAN;
}

/* The first run that ends after the cell. */
static int64_t run_at(const Array *array, int64_t index) {
    const Array *ends = array->run_ends;
    int64_t low = 0, high = ends->length - 1;
    while (low < high) {
        int64_t middle = (low + high) / 2;
        if (load_integer(cell_at(ends, middle), ends->size, true) > array->offset + index)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* The level that a cell stands for, or NONE. */
static int64_t level_at(const Array *array, int64_t index) {
    if (array->type == CELLS_RUNS)
        return is_valid(array, index) ? run_at(array, index) : NONE;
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
    int64_t last = NONE;
    double number = NAN;
    for (int i = 0; i < count; i++) {
        int64_t level = level_at(array, first + i);
        if (level != NONE && level != last) {
            array_numbers(array->levels, level, 1, &number);
            last = level;
        }
        numbers[i] = level == NONE ? NAN : number;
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
    for (; array->levels && index != NONE; array = array->levels)
        index = level_at(array, index);
    *length = 0;
    return index != NONE && is_valid(array, index) ? plain_text(array, index, length) : "";
}

const char *array_digits(const Array *array, int64_t index, char digits[ARRAY_DIGITS]) {
    double number = NAN;
    array_numbers(array, index, 1, &number);
    if (isnan(number))
        return "";
    for (; array->levels; array = array->levels)
        index = level_at(array, index);
    long long whole = 0;
    bool is_long = array->size == sizeof whole && array->multiplier == 0 && array->divisor == 0;
    if (is_long && (array->type == CELLS_SIGNED || array->type == CELLS_UNSIGNED)) {
        memcpy(&whole, cell_at(array, index), sizeof whole);
        snprintf(digits, ARRAY_DIGITS, array->type == CELLS_SIGNED ? "%lld" : "%llu", whole);
    } else {
        number_format(number, 0, digits);
    }
    return digits;
}
