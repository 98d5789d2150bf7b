/* Words such as "on" and "off" in a column of numbers.
 *
 * Among one sensor's readings they mean no reading. But a long table keeps all its tags in one
 * column, and a pump's tag has nothing else. So such a cell is a NaN that remembers its word, which
 * only the pivot looks at. */
#pragma once

#include "base/common.h"

/* A NaN in any case. */
double switch_word_mark(const char *text, size_t length);

/* 1 for "on" and its like, 0 for "off", and NONE for any other cell. */
int switch_word_state(double cell);
