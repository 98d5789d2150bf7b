/* A run of one column's cells in the caller's memory, in any layout that Arrow, numpy or R has. */
#pragma once

#include "base/common.h"

typedef enum {
    CELLS_NONE,  /* all missing */
    CELLS_OTHER, /* of a type that is not read */
    CELLS_BIT,
    CELLS_SIGNED,
    CELLS_UNSIGNED,
    CELLS_FLOAT,
    CELLS_INTERVAL, /* Arrow's, read as seconds; the size tells its three kinds apart */
    CELLS_RUNS,     /* none of its own: each of `levels` lasts until its place in `run_ends` */
    /* The rest are text. */
    CELLS_POINTER, /* to a C string, or NULL */
    CELLS_OFFSET,  /* Arrow's string: where its text starts in `texts[0]` */
    CELLS_VIEW     /* Arrow's string view, into `texts` */
} CellType;

typedef struct Array Array;
struct Array {
    CellType type;
    int size; /* of a cell, in bytes */
    const void *cells;
    ptrdiff_t stride;
    int64_t offset, length;     /* the array's first cell in `cells` and `valid`, and its count */
    const uint8_t *valid;       /* a bit for each cell; NULL if all are */
    double multiplier, divisor; /* for an integer's unit; 0 for none */
    const void *const *texts;
    const Array *levels; /* if not NULL, each cell stands for one of these */
    int first_level;
    const Array *run_ends;
    const uint8_t *valid_rows; /* the table's own bits, from `row_offset` on; NULL if all are */
    int64_t row_offset;
    bool lowest_is_missing;
    bool in_utc; /* times that have a zone */
};

/* The array that has the values, past any codes and runs. */
static inline const Array *array_values(const Array *array) {
    return array->levels ? array_values(array->levels) : array;
}

static inline bool array_holds_text(const Array *array) {
    return array_values(array)->type >= CELLS_POINTER;
}

/* With NaN for missing cells and infinities. */
void array_numbers(const Array *array, int64_t first, int count, double *numbers);

/* A missing cell has length 0. */
const char *array_text(const Array *array, int64_t index, size_t *length);

enum { ARRAY_DIGITS = 32 };
/* A number in full, even one of 64 bits; "" if it is missing. */
const char *array_digits(const Array *array, int64_t index, char digits[ARRAY_DIGITS]);
