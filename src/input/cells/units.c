#include "input/cells/units.h"

typedef struct {
    const char *symbol;
    double size;
} Multiple;

static const Multiple prefixes[] = {
    {"", 1},     {"n", 1e-9},    {"µ", 1e-6},    {"μ", 1e-6},    {"u", 1e-6},   {"m", 1e-3},
    {"c", 1e-2}, {"h", 1e2},     {"k", 1e3},     {"K", 1e3},     {"M", 1e6},    {"G", 1e9},
    {"T", 1e12}, {"Ki", 0x1p10}, {"Mi", 0x1p20}, {"Gi", 0x1p30}, {"Ti", 0x1p40}};
static const char *const bases[] = {"s",   "W",     "Wh",  "V",   "VA",  "var", "A",   "Ah",
                                    "Ω",   "J",     "N",   "Nm",  "Pa",  "bar", "Hz",  "g",
                                    "m",   "l",     "L",   "B",   "b",   "B/s", "b/s", "bps",
                                    "l/s", "l/min", "l/h", "g/s", "g/h", "m/s"};
static const Multiple seconds[] = {{"sec", 1},     {"min", 60},    {"mins", 60},
                                   {"h", 3600},    {"hour", 3600}, {"hours", 3600},
                                   {"day", 86400}, {"days", 86400}};

/* The base unit, of which this is `size`; or NULL. */
static const char *take_apart(Text unit, double *size) {
    for (int i = 0; i < COUNT_OF(seconds); i++) {
        *size = seconds[i].size;
        if (text_equals(unit, text_of(seconds[i].symbol)))
            return bases[0];
    }
    for (int i = 0; i < COUNT_OF(prefixes); i++) {
        size_t length = strlen(prefixes[i].symbol);
        if (unit.length <= length || memcmp(unit.at, prefixes[i].symbol, length) != 0)
            continue;
        *size = prefixes[i].size;
        for (int k = 0; k < COUNT_OF(bases); k++)
            if (text_equals(text_between(unit.at + length, text_end(unit)), text_of(bases[k])))
                return bases[k];
    }
    return NULL;
}

bool unit_is_scalable(Text unit) {
    double size = 0;
    return take_apart(unit, &size) != NULL;
}

double unit_factor(Text from, Text to) {
    if (text_equals(from, to))
        return 1;
    double from_size = 0, to_size = 0;
    const char *base = take_apart(from, &from_size);
    return base && base == take_apart(to, &to_size) ? from_size / to_size : 0;
}

static const char *without_degrees(const char *unit) {
    unit += strncmp(unit, "deg", 3) == 0 && unit[3] ? 3
            : strncmp(unit, "°", 2) == 0 && unit[2] ? 2
                                                    : 0;
    return unit + strspn(unit, " ");
}

/* The next letter in lower case, with a raised 2 or 3 as that digit. */
static char next_plain(const char **unit) {
    bool is_raised = strncmp(*unit, "²", 2) == 0 || strncmp(*unit, "³", 2) == 0;
    char last = (*unit)[is_raised];
    *unit += 1 + is_raised;
    return (char)(is_raised                    ? '0' + (last & 0xF)
                  : last >= 'A' && last <= 'Z' ? last - 'A' + 'a'
                                               : last);
}

bool units_differ(const char *a, const char *b) {
    if (!a || !b || !*a || !*b)
        return false;
    double factor = unit_factor(text_of(a), text_of(b));
    if (factor != 0)
        return factor != 1;
    for (a = without_degrees(a), b = without_degrees(b); *a && *b;)
        if (next_plain(&a) != next_plain(&b))
            return true;
    return *a != *b;
}
