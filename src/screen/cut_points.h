/* Don McCormack's cut points (JMP Challenge 11).
 *
 * Groups of distinct values are visited breadth first. Each raises the spread S to
 * median + multiplier * (quantile - median) of its gaps, and is cut at its widest gap if that is
 * wider than S. Gaps that differ only by floating-point rounding count as equal. */
#pragma once

#include "screen/sorter.h"

typedef struct {
    double multiplier, quantile;
    size_t memory;
} CutSettings;

/* Appends to `places`, in no order, the int64_t place of each Distinct record that a cut follows.
 */
bool cut_points(const Spool *distinct, CutSettings settings, Buffer *places, Error *error);
