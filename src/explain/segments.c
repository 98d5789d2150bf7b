#include "explain/segments.h"

#include <math.h>

#include "math/tails.h"

void segments_detrend(const Segments *cases, double *values) {
    /* With an empty segment at each end. */
    double weights[MOST_SEGMENTS + 2] = {0}, sums[MOST_SEGMENTS + 2] = {0};
    for (int i = 0; i < cases->count; i++) {
        weights[segment_of(cases, i) + 1] += cases->weights[i];
        sums[segment_of(cases, i) + 1] += cases->weights[i] * values[i];
    }
    for (int i = 0; i < cases->count; i++) {
        int s = segment_of(cases, i);
        values[i] -=
            (sums[s] + sums[s + 1] + sums[s + 2]) / (weights[s] + weights[s + 1] + weights[s + 2]);
    }
}

double segments_log_p(const Segments *cases, int half, const double *a, const double *b) {
    double products[MOST_SEGMENTS] = {0}, sum = 0, squares = 0, count = 0;
    for (int i = 0; i < cases->count; i++)
        products[segment_of(cases, i)] += cases->weights[i] * a[i] * b[i];
    for (int s = half; s < cases->segments; s += 2) {
        /* Roots keep one segment with a large swing from drowning the agreement of the others. */
        double evidence = copysign(sqrt(fabs(products[s])), products[s]);
        sum += evidence;
        squares += evidence * evidence;
        count++;
    }
    double variance = (squares - sum * sum / count) / (count - 1);
    if (sum <= 0)
        return 0;
    return variance > 0 ? log_f_tail(sum * sum / count / variance, 1, count - 1) - LN_2 : -INFINITY;
}
