/* Narrow floats as the decimals that they stand for.
 *
 * The float nearest to 1.2 is 1.2000000477, which as a double equals no 1.2 in an option, a model
 * or a file. So each is read as the shortest decimal that rounds to it, as a CSV writer has it. */
#pragma once

#include "base/common.h"

/* Cells of 32 bits, which need not be aligned. NaN and the infinities stay as they are. */
void decimals_of_floats(const char *cells, ptrdiff_t stride, int count, double *restrict numbers);

/* A cell of 16 bits. An infinity becomes NaN. */
double decimal_of_half(uint16_t bits);
