/* The columns that an outcome goes with, each at its own delay. */
#pragma once

#include "explain/driver.h"
#include "explain/lagged.h"

/* Fewer cases cannot fill enough stretches to confirm anything. */
enum { FEWEST_FOR_DRIVERS = 32 };

typedef struct {
    const Lagged *lagged;
    const double *outcomes, *weights; /* by case, in the table's order */
    bool in_order;
} DriverSearch;

/* The strongest first. */
bool drivers_find(const Job *job, const DriverSearch *search, DriverList *drivers, Error *error);
