/* Numbers as text, quickly enough for millions of rows.
 * Each function needs DIGITS_SIZE bytes, adds no NUL, and returns the end of what it wrote. */
#pragma once

#include <stdint.h>

enum { DIGITS_SIZE = 48 };

char *put_integer(char *text, uint64_t number);

/* 1 to 12 significant digits or, for 0, the shortest exact form. Nothing for NaN. */
char *put_number(char *text, double number, int digits);

/* From its natural logarithm, so that it can be far below the smallest double: "3.1e-1204". */
char *put_p_value(char *text, double log_p, int digits);
