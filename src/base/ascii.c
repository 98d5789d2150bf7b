#include "base/ascii.h"

#include <stdint.h>
#include <string.h>

bool ascii_starts_alike(const char *a, const char *b, size_t length) {
    for (size_t i = 0; i < length && (a[i] || b[i]); i++)
        if (lower_case(a[i]) != lower_case(b[i]))
            return false;
    return true;
}

bool ascii_alike(const char *a, const char *b) {
    return ascii_starts_alike(a, b, SIZE_MAX);
}

bool ascii_contains(const char *text, const char *word) {
    size_t length = strlen(word);
    while (*text && !ascii_starts_alike(text, word, length))
        text++;
    return *text || length == 0;
}

const char *ascii_last(const char *text, char wanted, size_t length) {
    while (length-- > 0)
        if (text[length] == wanted)
            return text + length;
    return NULL;
}
