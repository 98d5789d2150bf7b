/* Small linear systems, one in each lane of a vector. Rows with missing cells each need their own,
 * and one at a time they are too small to fill a vector. */
#pragma once

#include <stdbool.h>

#include "kernels/dispatch.h"

enum { SYSTEMS_AT_ONCE = 8 };

/* Keeps a pivot positive where a reduced precision says nothing about a cell. */
static const double LEAST_PIVOT = 1e-13;

/* A x = b, where A is some of the rows and columns of one symmetric matrix. */
typedef struct {
    int size;
    int *index;     /* ascending */
    double *values; /* b; replaced by x if that is wanted */
    double norm;    /* b' x */
} System;

typedef struct {
    const double *matrix; /* dims x dims, of which only the lower triangle is read */
    int dims;
    bool solutions;
    double ridge;     /* A's diagonal is raised by this share of itself */
    double *inverses; /* optional: each A^-1 is added to its place in this lower triangle */
    double *work;     /* aligned; SYSTEMS_AT_ONCE x (dims + 1) (dims + 2) / 2 */
} SystemJob;

typedef struct {
    void (*solve)(const SystemJob *job, System *systems, int count);
} SystemKernels;

KERNELS_DECLARE(SystemKernels, system_kernels);
