#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <utf8proc.h>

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
    utf8proc_int32_t code = 0;
    utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)*text, end - *text, &code);
    *text += MAX(length, 1);
    return length > 0 ? code : NONE;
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

/* Controls, line ends, and what embeds, overrides or isolates a direction of writing. */
static bool is_active(int code) {
    const utf8proc_property_t *property = utf8proc_get_property(code);
    switch (property->bidi_class) {
    case UTF8PROC_BIDI_CLASS_LRE:
    case UTF8PROC_BIDI_CLASS_RLE:
    case UTF8PROC_BIDI_CLASS_LRO:
    case UTF8PROC_BIDI_CLASS_RLO:
    case UTF8PROC_BIDI_CLASS_PDF:
    case UTF8PROC_BIDI_CLASS_LRI:
    case UTF8PROC_BIDI_CLASS_RLI:
    case UTF8PROC_BIDI_CLASS_FSI:
    case UTF8PROC_BIDI_CLASS_PDI:
        return true;
    default:
        return property->category == UTF8PROC_CATEGORY_CC ||
               property->category == UTF8PROC_CATEGORY_ZL ||
               property->category == UTF8PROC_CATEGORY_ZP;
    }
}

void text_make_printable(char *text) {
    for (const char *next = text, *end = text + strlen(text); next < end;) {
        const char *start = next;
        int code = next_character(&next, end);
        if (code == NONE || is_active(code))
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

int text_width(const char *text, size_t length) {
    int width = 0;
    for (const char *end = text + length; text < end;)
        width += utf8proc_charwidth(next_character(&text, end));
    return width;
}
