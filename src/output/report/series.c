#include "output/report/series.h"

#include <math.h>

#include "output/csv/digits.h"

int series_digits(const double *values, int count) {
    enum { FEWEST_DIGITS = 4 };
    double low = INFINITY, high = -INFINITY;
    for (int i = 0; i < count; i++) {
        low = fmin(low, values[i]);
        high = fmax(high, values[i]);
    }
    double more = high > low ? floor(log10(fmax(fabs(low), fabs(high)) / (high - low))) : INFINITY;
    return (int)CLAMP(FEWEST_DIGITS + more, FEWEST_DIGITS, MOST_DIGITS);
}

void series_add(Buffer *series, double number, int digits) {
    char text[DIGITS_SIZE + 1];
    char *end = put_number(text, isfinite(number) ? number : NAN, MIN(digits, MOST_DIGITS));
    *end++ = ',';
    buffer_append(series, text, (size_t)(end - text));
}

void series_finish(Json *json, const char *key, Buffer *series) {
    json->failed |= !buffer_append(series, "", 1) || series->failed;
    json_put_text(json, key, series->failed ? "" : series->data);
    buffer_free(series);
}
