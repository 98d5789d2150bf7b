/* Missing-value codes: numbers such as -999 that a logger writes when it has no reading. */
#pragma once

#include "base/common.h"

enum { MOST_CODES = 4 };

typedef struct {
    double values[MOST_CODES]; /* those in the sample */
    int count;
    double low, high; /* no code lies within these; beyond them, any customary one counts */
} Codes;

/* Judges the ends of a column's sample, which is ascending and not empty. */
Codes codes_find(const double *sorted, int count);

bool codes_match(const Codes *codes, double value);
/* Turns those among `count` values into NaN. */
void codes_blank(const Codes *codes, double *x, int count);
