#include "output/csv/digits.h"

#include <math.h>
#include <string.h>

#include "base/common.h"
#include "base/number.h"

static const double POWERS_OF_TEN[] = {1e0, 1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7, 1e8,
                                       1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16};

/* Readers of CSV keep an exponent in an int, so a p-value with a longer one is written as 0. */
static const double LOWEST_EXPONENT = -999999999;

/* `units` of the last of `decimals` decimal places, without trailing zeros. */
static char *put_fixed(char *text, uint64_t units, int decimals) {
    for (; decimals > 0 && units % 10 == 0; decimals--)
        units /= 10;
    char digits[2 * DIGITS_SIZE];
    char *end = digits + DIGITS_SIZE, *start = end;
    for (int place = -decimals; units > 0 || place <= 0; place++) {
        if (place == 0 && decimals > 0)
            *--start = '.';
        *--start = (char)('0' + units % 10);
        units /= 10;
    }
    memcpy(text, start, (size_t)(end - start));
    return text + (end - start);
}

char *put_integer(char *text, uint64_t number) {
    return put_fixed(text, number, 0);
}

char *put_number(char *text, double number, int digits) {
    double size = fabs(number);
    if (isnan(number))
        return text;
    if (digits == 0 || size < 1e-4 || size >= POWERS_OF_TEN[digits])
        return text + number_format(number, digits, text);
    int decimals = 0;
    while (size * POWERS_OF_TEN[decimals] < POWERS_OF_TEN[digits - 1])
        decimals++;
    *text = '-';
    return put_fixed(text + (number < 0), (uint64_t)llrint(size * POWERS_OF_TEN[decimals]),
                     decimals);
}

char *put_p_value(char *text, double log_p, int digits) {
    if (!(log_p < -700))
        return put_number(text, exp(log_p), digits);
    double log_10 = log_p / LN_10, exponent = floor(log_10);
    if (exponent < LOWEST_EXPONENT)
        return put_integer(text, 0);
    double highest = 10 - 1 / POWERS_OF_TEN[digits - 1];
    text = put_number(text, fmin(pow(10, log_10 - exponent), highest), digits);
    *text++ = 'e';
    *text++ = '-';
    return put_integer(text, (uint64_t)-exponent);
}
