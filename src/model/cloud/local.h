/* The model of one state of the machine. Most tables need only one. */
#pragma once

#include "model/cloud/bend.h"
#include "model/cloud/calibration.h"
#include "model/cloud/gaussian.h"

typedef struct {
    Bend *bends;       /* by coordinate, or NULL for none */
    Gaussian gaussian; /* of the bent coordinates */
    double *floors;    /* the part of each variance that was granted rather than measured */
    Calibration calibration;
    int fitted_rows;
    double leverage; /* a fitted row's weight in the covariance */
    bool *fitted;    /* by row of the model's sample */
    int group;       /* the rows that it is meant for: a value of the `by` column */
    int mode;
} Local;

/* The rows fitted, less the directions that they had to fix; shrinkage steadies a wide fit. */
static inline double local_spare_rows(const Local *local) {
    int dims = local->gaussian.dims;
    return fmax(local->fitted_rows - dims, dims / 2.0 + 2);
}

/* The distance that a fitted row would have had if it had been left out (Sherman and Morrison).
 * With few rows for each column, a fitted row otherwise looks far more ordinary than a new one. */
static inline double leave_out(double d2, int fitted_rows, double leverage) {
    double n = fmax(fitted_rows, 2);
    return d2 * n * n * (n - 2) / ((n - 1) * (n - 1) * (n - 1)) / fmax(1 - leverage * d2, 1e-6);
}
