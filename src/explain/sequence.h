/* The sequence of an event: which sensors left their usual behaviour, in order. Suspects are what
 * would mend a row; this is what moved, so it takes each sensor by itself. */
#pragma once

#include "explain/departure.h"
#include "explain/events.h"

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

/* Whether it left with the origin, or had no reading then to show that it had not. */
static inline bool departure_may_be_first(const Departure *one, const Departure *origin) {
    return one->last_usual < origin->place;
}

/* One thread's room for finding sequences. */
typedef struct {
    double *values, *scratch; /* by row */
    int *places;
    Departure *clear, *mild; /* by column */
} SequenceFinder;

/* The arena notes a failure. */
SequenceFinder sequence_finder(int width, int most_rows, Arena *arena);

/* From the rows around the event, forwards in time. `usual` is by column, and `time` may be NONE.
 * The list lasts until the finder is next used. */
DepartureList sequence_find(const SequenceFinder *finder, const Event *event, const Block *rows,
                            int time, const Usual *usual);
