/* When one sensor left its usual level during an event, and how far it went. */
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
    /* Among the rows that were read: its last reading before it left, its first one off, and the
     * first after its last. The first and last are NONE if there is none. */
    int last_usual, place, back_place;
    int64_t row, back_row; /* the last two, in the table */
    double time;
    double usual, extreme; /* its level just before, and its furthest reading */
    double turn;           /* how far it first went the other way, or NaN */
    double score;          /* its mean distance during the event, in standard deviations */
    double first_distance; /* likewise, in its first row off */
    bool is_setting;       /* a set-point or a switch that was changed, and held */
    bool is_brief;         /* beside the event's own length */
    bool is_decisive;      /* seen to leave, and far enough to be named */
} Departure;

/* One sensor's readings around an event, forwards in time and with none missing. */
typedef struct {
    const double *values;
    const int *places; /* of each among the rows that were read */
    int count;
    int first, end;  /* the event's own, of which there is at least one */
    bool is_suspect; /* in the event */
} Passage;

/* These leave the column, rows and time unset. `scratch` has room for all the values. */

/* False if the sensor stayed as usual, or had left well before the event, unless it is a suspect
 * that went far. */
bool departure_find(const Passage *passage, Usual usual, double *scratch, Departure *departure);
/* For one that did not stand out. False unless it was off on average through the event, or is its
 * sole suspect. */
bool departure_throughout(const Passage *passage, Usual usual, bool is_sole_suspect,
                          double *scratch, Departure *departure);
