/* Digits, letters and case. Unlike those of the C library, these do not depend on the locale. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c) {
    return (c | ' ') >= 'a' && (c | ' ') <= 'z';
}

static inline char lower_case(char c) {
    return (char)(is_letter(c) ? c | ' ' : c);
}

/* These ignore case. The first compares at most `length` bytes, as strncmp does. */
bool ascii_starts_alike(const char *a, const char *b, size_t length);
bool ascii_alike(const char *a, const char *b);
bool ascii_contains(const char *text, const char *word);

/* The last such character among the first `length`, or NULL. */
const char *ascii_last(const char *text, char wanted, size_t length);
