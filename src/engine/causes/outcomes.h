/* The search for an outcome's drivers, in any table: of rows, or of batches. */
#pragma once

#include "engine/analysis.h"

typedef struct {
    View tested;       /* the rows whose outcome is known */
    int column;        /* the outcome, if it is a number; or else NONE */
    const Bitmap *met; /* for a condition: the rows that meet it */
    const Block *sample;
    const Profile *profiles;
    const bool *usable; /* by column: may be a driver */
    bool in_order;
    int longest_lag;
    int direction; /* 1, or -1 if the newest row comes first */
} Population;

bool seek_drivers(const Job *job, const Population *population, DriverList *drivers, Error *error);
