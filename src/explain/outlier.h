/* The verdict on one flagged row. */
#pragma once

#include "model/model.h"

typedef enum {
    LEVEL_NONE,
    LEVEL_ATTRIBUTE, /* an odd value in some column */
    LEVEL_SYSTEM,    /* the row as a whole */
    LEVEL_BOTH = LEVEL_ATTRIBUTE | LEVEL_SYSTEM
} Level;

const char *level_name(Level level);

typedef struct {
    int64_t row;
    double time; /* NaN if there is none */
    RowScore score;
    Level level;
    Blame blame;
    int stretch; /* the place of the one that it is a part of, or NONE */
} Outlier;

/* The main suspect. Its column is NONE if the row is no outlier, or has no suspect. */
Suspect outlier_cause(const Outlier *outlier);

/* In a spool of Outlier in row order, the place of the first at or after `row`. */
bool outliers_find(const Spool *outliers, int64_t row, int64_t *place, Error *error);
