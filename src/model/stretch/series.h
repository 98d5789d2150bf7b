/* One trace of one signal without its missing bins, and the means of windows along it. */
#pragma once

#include "model/stretch/digest.h"

typedef struct {
    float *values;
    int *bins;    /* that each value is from */
    double *sums; /* of the values before each */
    int count;
    /* However steady it is, its scale is at least `floor`, and `quantum` over a window's width. */
    double floor, quantum;
    bool in_order; /* otherwise its values are independent */
    Measured measure;

    /* The windows of one width, which overlap by three quarters. */
    float *means;
    int window_count, width, stride;
    float *scratch; /* as long as the digest */
    bool *seen;
} Series;

/* An array with one for each of the job's threads, or NULL. */
Series *series_for_workers(const Job *job, const Digest *digest, Arena *arena);

/* Any scale that the digest lacks is made from its levels, and must be whole bins. */
void series_load(Series *series, const Digest *digest, int j, TraceKind kind);
void series_load_values(Series *series, const float *values, int count);

static inline double series_mean(const Series *series, int first, int end) {
    return (series->sums[end] - series->sums[first]) / (end - first);
}

/* The place of the first value from that bin or a later one. */
int series_place(const Series *series, int bin);

void series_slide(Series *series, int width);

/* A quantile of many values, or of their distances from `origin` unless that is NaN. It is taken
 * from about a hundred of them. */
double rough_quantile(const float *values, int count, double origin, double p);

typedef struct {
    double centre, reach; /* 85% of the values are within that of it */
    bool is_split;        /* few are near it, as it lies between two levels */
} Bulk;

/* Likewise rough. It is about the median, if `centre` is NaN. */
Bulk rough_bulk(const float *values, int count, double centre);

/* Such quantiles of a normal variable's distance from its mean. */
static const double NORMAL_75 = 1.15, NORMAL_90 = 1.645;

/* A standard deviation, raised to the series' floor for the width in hand. */
double series_scale(const Series *series, double deviation);
