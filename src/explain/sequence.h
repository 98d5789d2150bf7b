/* The sequence of an event: which sensors left their usual behaviour, when, and how far. Suspects
 * are what would mend a row; this is what moved, so it takes each sensor by itself. */
#pragma once

#include "base/common.h"

/* A sensor's ordinary readings. Each side has its own standard deviation, so that a pump's routine
 * stops are not taken for departures. */
typedef struct {
    double centre, below, above; /* NaN for a column that has no level to leave */
    bool is_setting;             /* it holds one value for hundreds of rows at a time */
} Usual;

typedef struct {
    int column;
    int64_t row, back_row; /* its first row off, and the first after its last; NONE if still off */
    double time;
    double usual, extreme; /* its level just before, and its furthest reading */
    double score;          /* that reading's distance, in standard deviations */
    bool is_setting;       /* a set-point or a switch that was changed, and held */
    bool is_brief;         /* beside the event's own length */
    bool is_clear;         /* or else it is only a suspect, which it takes other sensors to see */
} Departure;

typedef struct {
    const Departure *items; /* in order of leaving; within a row, the furthest first */
    int count;
} DepartureList;

/* The first to leave, or NULL if none stood out by itself. */
static inline const Departure *sequence_origin(DepartureList sequence) {
    return sequence.count > 0 && sequence.items->is_clear ? sequence.items : NULL;
}

/* One sensor's readings around an event, forwards in time and with none missing. */
typedef struct {
    const double *values;
    const int *places; /* of each among the rows that were read */
    int count;
    int first, end; /* the event's own */
} Passage;

/* These give the places of its rows, in place of the rows. `scratch` has room for all the values. */

/* False if the sensor stayed as usual, or had left before the passage. */
bool departure_find(const Passage *passage, Usual usual, double *scratch, Departure *departure);
/* The whole event, for a suspect that never stood out by itself. It must have a reading there. */
Departure departure_of_suspect(const Passage *passage, Usual usual, double *scratch);
