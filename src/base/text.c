#include "base/text.h"

#include <fnmatch.h>
#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void text_put(Buffer *buffer, const char *text) {
    buffer_append(buffer, text, strlen(text));
}

void text_format(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);

    char *end = buffer_extend(buffer, size);
    if (end) {
        va_start(arguments, format);
        vsnprintf(end, size, format, arguments);
        va_end(arguments);
        buffer->size--;
    }
}

/* Steps over one character and returns it, or over one ill-formed byte and returns NONE. */
static int next_character(const char **text, const char *end) {
    static const int lowest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*text)++;
    if (bytes[0] < 0x80)
        return bytes[0];
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4)
        return NONE;
    int length = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
    if (length - 1 > end - *text)
        return NONE;
    int code = bytes[0] & (0x7F >> length);
    for (int i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return NONE;
        code = code << 6 | (bytes[i] & 0x3F);
    }
    if (code < lowest[length] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF))
        return NONE;
    *text += length - 1;
    return code;
}

typedef struct {
    int first, last;
} CodeRange;

static bool is_among(int code, const CodeRange *ranges, int count) {
    for (int i = 0; i < count; i++)
        if (code >= ranges[i].first && code <= ranges[i].last)
            return true;
    return false;
}

bool text_is_valid(const char *text, size_t length) {
    for (const char *end = text + length; text < end;) {
        uint64_t word = 0x80;
        if (end - text >= (ptrdiff_t)sizeof word)
            memcpy(&word, text, sizeof word);
        if (!(word & 0x8080808080808080))
            text += sizeof word;
        else if (next_character(&text, end) == NONE)
            return false;
    }
    return true;
}

size_t text_fitting(const char *text, size_t length, size_t room) {
    size_t kept = MIN(length, room);
    while (kept > 0 && kept < length && (text[kept] & 0xC0) == 0x80)
        kept--;
    return kept;
}

void text_make_valid(char *text) {
    for (const char *next = text, *end = text + strlen(text); next < end;)
        if (next_character(&next, end) == NONE)
            text[next - text - 1] = '?';
}

void text_make_printable(char *text) {
    static const CodeRange active[] = {
        {NONE, 0x1F}, {0x7F, 0x9F}, {0x2028, 0x202E}, {0x2066, 0x2069}};
    for (const char *next = text, *end = text + strlen(text); next < end;) {
        const char *start = next;
        int code = next_character(&next, end);
        if (is_among(code, active, COUNT_OF(active)))
            *text++ = code >= '\t' && code <= '\r' ? ' ' : '?';
        else
            while (start < next)
                *text++ = *start++;
    }
    *text = '\0';
}

const char *text_printable(Arena *arena, const char *text) {
    char *copy = arena_string(arena, text);
    if (!copy)
        return "";
    text_make_printable(copy);
    return copy;
}

bool text_matches(const char *name, const char *pattern) {
    /* Where there is no such locale this is null, which leaves the caller's in place. */
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL), callers = uselocale(utf8);
    bool matches = fnmatch(pattern, name, FNM_NOESCAPE) == 0;
    uselocale(callers);
    if (utf8)
        freelocale(utf8);
    return matches;
}

int text_width(const char *text, size_t length) {
    /* The main blocks of Unicode's East Asian Wide; wcwidth would depend on the locale. */
    static const CodeRange wide[] = {{0x2E80, 0xA4CF}, {0xAC00, 0xD7A3}, {0xFF01, 0xFF60}};
    int width = 0;
    for (const char *end = text + length; text < end;)
        width += 1 + is_among(next_character(&text, end), wide, COUNT_OF(wide));
    return width;
}
