/* The parts of a series that are least like its other times: the discords of Keogh, Lin and Fu
 * (2005), among the means of windows whose widths double. */
#pragma once

#include "model/stretch/series.h"

typedef enum {
    AGAINST_ALL,    /* a window's mean, less that of other times */
    AGAINST_FLANKS, /* less the nearer of the windows on either side, which shows a bump in a
                       series that wanders */
    AS_TREND        /* no window, but a steady rise or fall through the whole series */
} Contrast;

typedef struct {
    int signal;
    TraceKind kind;
    Contrast contrast;
    int first, end;       /* bins */
    double usual, height; /* the series' level without it, and its own above that */
    double score;         /* like a normal deviate */
    double rate;          /* of a trend, by bin */
    int resets;
} Discord;

/* Scores under this are within what clean logs give. */
static const double DISCORD_LIMIT = 6;

/* Adds those over the limit, of any width from `narrowest`, as copies of `template` with their
 * places and sizes. They may overlap. Costs the series' length for each. */
void discords_find(Series *series, Discord template, int narrowest, Buffer *found);

/* The template as a trend, with a score of 0 if there is none over the limit. */
Discord trend_find(const Series *series, Discord template);

/* The run of values that are most beyond usual + height / 2 in all, by Kadane's search. It is the
 * likeliest place of a step up and back, if the noise is normal. NaN is passed over. */
RowRange best_run(const float *values, RowRange within, double usual, double height);
