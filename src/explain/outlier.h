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
} Outlier;
