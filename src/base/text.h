/* Building text, and making the user's text safe to show. */
#pragma once

#include "base/arena.h"
#include "base/buffer.h"

/* Neither adds a NUL. Numbers with a fraction go through base/number.h, which has no locale. */
void text_put(Buffer *buffer, const char *text);
void text_format(Buffer *buffer, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Whether the bytes are well-formed UTF-8, NULs included. */
bool text_is_valid(const char *text, size_t length);

/* The most of `length` bytes, up to `room`, that can be kept without cutting a character. */
size_t text_fitting(const char *text, size_t length, size_t room);
/* Overwrites with '?' each byte that is not part of well-formed UTF-8. */
void text_make_valid(char *text);

/* Also replaces what a terminal would act on: line ends and tabs by a space, and other controls
 * and changes of writing direction by '?'. The text never grows. */
void text_make_printable(char *text);

/* A printable copy; "" if memory runs out, which the arena remembers. */
const char *text_printable(Arena *arena, const char *text);

/* The terminal cells that `length` bytes of printable text fill. */
int text_width(const char *text, size_t length);
