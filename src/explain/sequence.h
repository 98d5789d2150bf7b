/* The sequence of an event: which sensors left their usual behaviour, when, and how far. Suspects
 * are what would mend a row; this is what moved, so it takes each sensor by itself. */
#pragma once

#include "base/common.h"

/* A sensor's ordinary readings. Each side has its own standard deviation, so that a pump's routine
 * stops are not taken for departures. */
typedef struct {
    double centre, below, above; /* NaN for a column that has no level to leave */
    double least_unit; /* of a score, lest a sensor that has barely varied outdo every other */
    bool is_setting;   /* it holds one value for hundreds of rows at a time */
} Usual;

typedef struct {
    int column;
    int64_t row, back_row; /* its first row off, and the first after its last; NONE if still off */
    double time;
    double usual, extreme; /* its level just before, and its furthest reading */
    double score;          /* its mean distance during the event, in standard deviations */
    double first_distance; /* likewise, in its first row off */
    bool is_setting;       /* a set-point or a switch that was changed, and held */
    bool is_brief;         /* beside the event's own length */
    bool is_decisive;      /* far enough off to be named as the origin */
} Departure;

/* An event in which so many sensors leave is an upset. */
enum { FEWEST_IN_UPSET = 3 };

typedef struct {
    const Departure *items; /* in order of leaving; within a row, the furthest there first */
    int count;
} DepartureList;

/* The first to leave, or NULL if that is in doubt. */
static inline const Departure *sequence_origin(DepartureList sequence) {
    return sequence.count > 0 && sequence.items->is_decisive ? sequence.items : NULL;
}

/* One sensor's readings around an event, forwards in time and with none missing. */
typedef struct {
    const double *values;
    const int *places; /* of each among the rows that were read */
    int count;
    int first, end;  /* the event's own */
    bool is_suspect; /* in the event */
} Passage;

/* These give the places of its rows, in place of the rows. `scratch` has room for all the values.
 */

/* False if the sensor stayed as usual, or had left well before the event, unless it is a suspect
 * that went far. */
bool departure_find(const Passage *passage, Usual usual, double *scratch, Departure *departure);
/* For one that did not stand out. False unless it was off on average through the event, or is its
 * sole suspect. It must have a reading there. */
bool departure_throughout(const Passage *passage, Usual usual, bool is_sole_suspect,
                          double *scratch, Departure *departure);
