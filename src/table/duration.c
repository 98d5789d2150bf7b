#include "table/duration.h"

#include <string.h>

#include "base/ascii.h"
#include "base/number.h"
#include "table/time_text.h"

enum { MOST_DIGITS = 6, EXACT_DIGITS = 15 };

static int take_number(const char **at, const char *end, int *value) {
    int digits = 0;
    for (*value = 0; *at < end && is_digit(**at) && digits < MOST_DIGITS; digits++)
        *value = *value * 10 + (*(*at)++ - '0');
    return digits;
}

static bool take_text(const char **at, const char *end, const char *text) {
    size_t length = strlen(text);
    bool found = (size_t)(end - *at) >= length && memcmp(*at, text, length) == 0;
    *at += found ? length : 0;
    return found;
}

bool duration_parse(const char *text, size_t length, double *seconds) {
    const char *at = text, *end = text + length;
    int days = 0, lead = 0, part = 0, parts = 1;
    if (!take_number(&at, end, &lead))
        return false;
    if (take_text(&at, end, " day")) {
        days = lead;
        take_text(&at, end, "s");
        take_text(&at, end, ",");
        if (!take_text(&at, end, " ") || !take_number(&at, end, &lead))
            return false;
    }
    double total = lead, fraction = 0;
    for (; parts < 3 && take_text(&at, end, ":"); parts++) {
        if (take_number(&at, end, &part) != 2 || part >= 60)
            return false;
        total = total * 60 + part;
    }
    if (parts == 1 || (at < end && !((*at == '.' || *at == ',') &&
                                     number_parse(at, (size_t)(end - at), *at, &fraction))))
        return false;
    total *= parts == 2 && at == end ? 60 : 1;
    *seconds = (double)days * SECONDS_PER_DAY + total;
    if (fraction > 0)
        *seconds = number_round(*seconds + fraction, EXACT_DIGITS);
    return true;
}
