/* Replaces a row's cells by their expected values, the most helpful first. With P the precision
 * and g = P (z - mean), replacing cell j takes g_j^2 / P_jj off the squared distance. */
#pragma once

#include "model/cloud/local.h"
#include "model/cloud/residual.h"

typedef struct {
    Residual residual;
    const Local *local;
    double d2, first_d2; /* of the cells that are left, and before any was freed */
    double *pull,
        *pivot;     /* g and the diagonal of P, among those cells; a freed cell's pivot is 0 */
    double *sweeps; /* what each freed cell took out of P */
} Repair;

bool repair_init(Repair *repair, int dims, const AlgebraKernels *kernels, Arena *arena);

/* Starts on point i, which is in the local's bent coordinates. Costs columns^2. */
void repair_start(Repair *repair, const Local *local, const Points *points, int i);
void repair_free_cell(Repair *repair, int j);

/* What freeing cell j would take off the distance. */
static inline double repair_relief(const Repair *repair, int j) {
    return repair->pivot[j] > 0 ? repair->pull[j] * repair->pull[j] / repair->pivot[j] : 0;
}

/* The cell with the greatest relief, or NONE if none is left. */
int repair_best(const Repair *repair);

/* The score of what would be left after `relief` more came off for `freed` more cells. */
double repair_score(const Repair *repair, double relief, int freed);

/* The score under which the row counts as mended. Any cell or two would bring a row that is barely
 * over the limit back under it, so such a row must come well under. Only straight after a start. */
double repair_target(const Repair *repair, double limit);

/* A sensor cannot be replaced while its copy in other units, or a total, still vouches for it. So
 * this frees the coordinates that follow from others, unless they disagree with those: then they
 * are evidence. Only straight after a start on the same point. */
void repair_free_followers(Repair *repair, const int *followers, int count, const Points *points,
                           int i);

/* Frees up to `most` cells, until the score is under `limit`. Returns whether it is. */
bool repair_until(Repair *repair, double limit, int most);
