/* Doubles to and from text: correctly rounded, and the same in every locale. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { NUMBER_TEXT_SIZE = 32 };

/* True if all of the text is one finite number, with `decimal` as its decimal mark. */
bool number_parse(const char *text, size_t length, char decimal, double *value);

/* Writes `digits` significant digits or, for 0, the shortest text that reads back exactly.
 * The text ends in a NUL; returns its length. */
int number_format(double value, int digits, char text[NUMBER_TEXT_SIZE]);

/* The double nearest to `value` written with `digits` significant digits. */
double number_round(double value, int digits);

#ifdef __cplusplus
}
#endif
