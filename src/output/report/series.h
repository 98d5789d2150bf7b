/* Numbers between commas in one string, with nothing for NaN: smaller than a JSON array, and many
 * times as quick to write. Each is followed by its comma. */
#pragma once

#include "base/json.h"

enum { MOST_DIGITS = 12, EXACT = 0 };

/* Enough to draw the wiggles of values that are far from zero, finer than a pixel. */
int series_digits(const double *values, int count);

void series_add(Buffer *series, double number, int digits);
/* Frees the buffer. */
void series_finish(Json *json, const char *key, Buffer *series);

/* `value` is an expression in `i`. */
#define PUT_SERIES(json, key, count, value, digits)                                                \
    do {                                                                                           \
        Buffer series = {0};                                                                       \
        for (int i = 0; i < (count); i++)                                                          \
            series_add(&series, (double)(value), digits);                                          \
        series_finish(json, key, &series);                                                         \
    } while (0)
