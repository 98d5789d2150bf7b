/* The step that a column's readings are rounded to. */
#pragma once

/* From distinct values, ascending; 0 if no grid shows. */
double resolution_of(const double *levels, int count);
