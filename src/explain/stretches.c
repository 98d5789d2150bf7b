#include "explain/stretches.h"

#include <math.h>

#include "math/tails.h"

void stretches_detrend(const Stretches *cases, double *values) {
    /* With an empty stretch at each end. */
    double weights[MOST_STRETCHES + 2] = {0}, sums[MOST_STRETCHES + 2] = {0};
    for (int i = 0; i < cases->count; i++) {
        weights[stretch_of(cases, i) + 1] += cases->weights[i];
        sums[stretch_of(cases, i) + 1] += cases->weights[i] * values[i];
    }
    for (int i = 0; i < cases->count; i++) {
        int s = stretch_of(cases, i);
        values[i] -=
            (sums[s] + sums[s + 1] + sums[s + 2]) / (weights[s] + weights[s + 1] + weights[s + 2]);
    }
}

double stretches_log_p(const Stretches *cases, int half, const double *a, const double *b) {
    double products[MOST_STRETCHES] = {0}, sum = 0, squares = 0, count = 0;
    for (int i = 0; i < cases->count; i++)
        products[stretch_of(cases, i)] += cases->weights[i] * a[i] * b[i];
    for (int s = half; s < cases->stretches; s += 2) {
        /* Roots keep one stretch with a large swing from drowning the agreement of the others. */
        double evidence = copysign(sqrt(fabs(products[s])), products[s]);
        sum += evidence;
        squares += evidence * evidence;
        count++;
    }
    double variance = (squares - sum * sum / count) / (count - 1);
    if (sum <= 0)
        return 0;
    return variance > 0 ? log_f_tail(sum * sum / count / variance, 1, count - 1) - M_LN2
                        : -INFINITY;
}
