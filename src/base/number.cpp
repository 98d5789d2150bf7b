#include "base/number.h"

#include <charconv>
#include <cmath>

#include <fast_float/fast_float.h>

bool number_parse(const char *text, size_t length, char decimal, double *value) {
    const char *end = text + length;
    if (length > 1 && text[0] == '+' && text[1] != '-')
        text++;
    const fast_float::parse_options options{fast_float::chars_format::general, decimal};
    const auto result = fast_float::from_chars_advanced(text, end, *value, options);
    return result.ec == std::errc() && result.ptr == end && std::isfinite(*value);
}

int number_format(double value, int digits, char text[NUMBER_TEXT_SIZE]) {
    char *last = text + NUMBER_TEXT_SIZE - 1;
    char *end = digits ? std::to_chars(text, last, value, std::chars_format::general, digits).ptr
                       : std::to_chars(text, last, value).ptr;
    *end = '\0';
    return static_cast<int>(end - text);
}

double number_round(double value, int digits) {
    char text[NUMBER_TEXT_SIZE];
    const auto length = static_cast<size_t>(number_format(value, digits, text));
    double rounded = 0;
    return number_parse(text, length, '.', &rounded) ? rounded : value;
}
