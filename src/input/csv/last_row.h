/* A file's last row may be no data: it is cut off if the file is still being written, and a
 * spreadsheet often ends in sums. */
#pragma once

#include "input/infer/inference.h"

/* The shortest and the longest of some lengths. */
typedef struct {
    size_t least, most;
} Lengths;

/* How the rows so far have ended. Start from NO_ROW_ENDS. */
typedef struct {
    Lengths cell, decimals;
    int64_t count;
} RowEnds;

#define NO_ROW_ENDS ((RowEnds){{SIZE_MAX, 0}, {SIZE_MAX, 0}, 0})

void row_ends_add(RowEnds *ends, Text last_cell);

/* Whether a row's last field is too short to be whole. `is_short` if fields are lacking after it.
 */
bool last_row_is_cut(const RowEnds *ends, Text last_field, bool is_short);

/* Whether the fields hold the sums of the `rows` before them, of which `sample` has seen some. */
bool last_row_is_sums(const Inference *sample, const Text *fields, int64_t rows);
