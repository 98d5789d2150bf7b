/* What cells in memory mean. They are understood as they would be in a file, because a data frame
 * that was read from one often holds its times, and numbers among status words, as text. */
#pragma once

#include "input/format.h"
#include "input/memory/array.h"

/* Without the padding around it. */
Text cells_text(const Array *array, int64_t index);

/* Converts a run of one column's cells; a date is not joined to its time of day here.
 * `notes` may be NULL. */
bool cells_convert(const Format *format, int column, const Array *array, int64_t first, int count,
                   double *cells, ReadNotes *notes, Error *error);

/* These add a run of times of day to their dates, and of milliseconds to their times. */
void cells_add_clocks(const Format *format, const Array *array, int64_t first, int count,
                      double *dates);
void cells_add_milliseconds(const CellRule *rule, const Array *array, int64_t first, int count,
                            double *times);
