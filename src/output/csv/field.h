/* Text from the input as a CSV field that stays text in a spreadsheet and on a terminal. */
#pragma once

#include <stddef.h>

/* The room that the field needs, for a text of `length` bytes. */
#define CSV_FIELD_SIZE(length) (2 * (length) + 4)

/* Controls are replaced, and what a spreadsheet would run gets an apostrophe in front.
 * Adds no NUL, and returns the end of what it wrote. */
char *put_csv_field(char *field, const char *text);

/* Likewise for text that is known to be safe, which is left as it is. */
char *put_csv_word(char *field, const char *word);
