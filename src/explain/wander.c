#include "explain/wander.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "math/sort.h"

/* The share at each end that is pulled in, since a few outliers are no change of level. */
static const double WINSORISED_SHARE = 0.01;
/* About the most that eight stretches show, even of a random walk. */
static const double MOST_AUTOCORRELATION = 0.6;
/* A stretch's spread counts as at least this share of the whole's, so that it has a logarithm. */
static const double LEAST_SPREAD = 0.01;

typedef struct {
    double mean, spread;
} Moments;

static Moments moments_of(const double *values, int count) {
    double seen = 0, mean = 0, squares = 0;
    for (int i = 0; i < count; i++) {
        if (isnan(values[i]))
            continue;
        double step = values[i] - mean;
        mean += step / ++seen;
        squares += step * (values[i] - mean);
    }
    return (Moments){seen > 0 ? mean : NAN, seen > 1 ? sqrt(squares / (seen - 1)) : 0};
}

static Moments moments_of_part(const double *values, int count, int part, int parts) {
    int first = (int)((int64_t)count * part / parts);
    return moments_of(values + first, (int)((int64_t)count * (part + 1) / parts) - first);
}

/* The method of batch means. Their lag-one autocorrelation r comes from von Neumann's ratio, and
 * raises the variance by (1 + r) / (1 - r), as in a first-order autoregression. */
static double variance_of_mean(const double *stretches) {
    double variance = pow(moments_of(stretches, WANDER_STRETCHES).spread, 2), steps = 0;
    for (int s = 1; s < WANDER_STRETCHES; s++)
        steps += pow(stretches[s] - stretches[s - 1], 2) / (WANDER_STRETCHES - 1);
    double correlation =
        variance > 0 ? CLAMP(1 - steps / (2 * variance), 0, MOST_AUTOCORRELATION) : 0;
    return variance / WANDER_STRETCHES * (1 + correlation) / (1 - correlation);
}

static Wander winsorise(double *values, int count, double *scratch) {
    int clipped = (int)(WINSORISED_SHARE * count);
    memcpy(scratch, values, (size_t)count * sizeof *values);
    double low = select_rank(scratch, count, clipped);
    double high = select_rank(scratch, count, count - 1 - clipped);
    for (int i = 0; i < count; i++)
        values[i] = CLAMP(values[i], low, high);
    return (Wander){.low = low, .high = high};
}

Wander wander_of(const double *values, int count, double *scratch) {
    int kept = 0;
    for (int i = 0; values && i < count; i++)
        if (!isnan(values[i]))
            scratch[kept++] = values[i];
    if (kept < FEWEST_TO_COMPARE)
        return (Wander){NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    Wander range = winsorise(scratch, kept, scratch + count);
    Moments whole = moments_of(scratch, kept);
    double means[WANDER_STRETCHES], log_spreads[WANDER_STRETCHES];
    for (int s = 0; s < WANDER_STRETCHES; s++) {
        Moments part = moments_of_part(scratch, kept, s, WANDER_STRETCHES);
        means[s] = part.mean;
        log_spreads[s] = log(fmax(part.spread, LEAST_SPREAD * whole.spread) + DBL_MIN);
    }
    return (Wander){whole.mean,
                    whole.spread,
                    moments_of(log_spreads, WANDER_STRETCHES).mean,
                    variance_of_mean(means),
                    variance_of_mean(log_spreads),
                    range.low,
                    range.high};
}

int likeliest_step(const double *values, int count) {
    double mean = moments_of(values, count).mean, readings = 0, seen = 0, sum = 0, most = 0;
    int step = count / 2;
    for (int i = 0; i < count; i++)
        readings += !isnan(values[i]);
    for (int i = 0; i < count; i++) {
        if (isnan(values[i]))
            continue;
        bool has_room = WANDER_STRETCHES * fmin(seen, readings - seen) >= readings;
        double gain = has_room ? sum * sum / (seen * (readings - seen)) : 0;
        step = gain > most ? i : step;
        most = fmax(gain, most);
        sum += values[i] - mean;
        seen++;
    }
    return step;
}

Track track_of(const double *values, int count, int cohort) {
    enum { BUCKET_ROWS = 4 }; /* the fewest that show a spread */
    Track track = {.count = MIN(TRACK_POINTS, count / BUCKET_ROWS), .cohort = cohort};
    for (int k = 0; k < track.count; k++) {
        Moments part = moments_of_part(values, count, k, track.count);
        track.means[k] = part.mean;
        track.spreads[k] = part.spread;
    }
    return track;
}
