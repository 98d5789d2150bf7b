/* From the first lines of a file to its dialect and its columns' names and units. */
#pragma once

#include "input/format.h"

/* The text that a layout is judged on, if there is so much; more is needed for very long lines. */
enum { LAYOUT_BYTES = 128 << 10, LAYOUT_LINES = 40, MOST_LAYOUT_BYTES = 4 * LONGEST_LINE };

/* Moves `scanner` from the top of the file to the first
 * row. A file with no header takes the names of `like`, if that is given and is as wide. */
bool layout_find(Format *format, Scanner *scanner, const Options *options, const Schema *like,
                 Error *error);

/* The whole lines ahead that are not empty. */
int64_t layout_count_lines(Scanner scanner, Isa isa);
