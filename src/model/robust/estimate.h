/* The step that every robust fit is made of: fit a cloud to some points, and measure all of them
 * against it. Each costs points x columns^2, and is shared among the job's threads. */
#pragma once

#include "base/job.h"
#include "model/cloud/local.h"

/* The share of rows that a fit takes to be good before it has seen them: room for 30% to be bad. */
static const double CORE_SHARE = 0.65;

/* The threads and working space for all the fits of one model. A failure is put in `error`. */
typedef struct {
    Job job;
    const AlgebraKernels *kernels;
    struct EstimatorWorker *workers;
    Error *error;
    bool in_order; /* the points are in time order */
} Estimator;

bool estimator_init(Estimator *estimator, const Job *job, int dims, Arena *arena, Error *error);

typedef struct {
    Points points;
    const double *origin; /* near the centre: sums are taken about it, to keep their digits */
    Local *local;         /* what is being fitted */
    bool *member;         /* by point */
    double *d2;           /* by point; a member's is as if it had been left out */
    double *remoteness;   /* d2 for each cell present, by which points are ranked */
    double *scratch;      /* two for each point */
    bool incomplete;
} Fit;

bool fit_init(Fit *fit, Points points, const double *origin, Local *local, Arena *arena);

static inline int fit_cells(const Fit *fit, int i) {
    return fit->points.dims - (int)fit->points.absent[i];
}

/* Makes members of the nearest `share` of the points. */
void fit_keep(Fit *fit, const double *remoteness, double share);

/* Fits the members, and then measures. Missing cells take one step of EM (Dempster, Laird and
 * Rubin) from the cloud that the local already has. */
bool fit_update(Estimator *estimator, Fit *fit);

/* Factors the local's covariance, and works out each point's distance. */
bool fit_measure(Estimator *estimator, Fit *fit);

/* Writes the points with their missing cells filled in, and then each cell's error: its distance
 * from what the other cells imply, in standard deviations. */
bool fit_errors(Estimator *estimator, Fit *fit, Points *completed, Points *errors);
