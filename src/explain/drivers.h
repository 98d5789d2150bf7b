/* The columns that an outcome goes with, each at its own delay. */
#pragma once

#include "explain/driver.h"
#include "explain/lagged.h"

enum {
    FEWEST_FOR_DRIVERS = 32, /* fewer cases cannot fill enough stretches to confirm anything */
    MOST_DRIVER_CASES = 4096 /* a driver with a share of 1% then stands out */
};

typedef struct {
    const Lagged *lagged;
    const double *outcomes, *weights; /* by case, in the table's order */
    bool in_order;
} DriverSearch;

/* The strongest first. */
bool drivers_find(const Job *job, const DriverSearch *search, DriverList *drivers, Error *error);
