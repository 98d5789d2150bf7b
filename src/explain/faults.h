/* Events with the same suspects, kind and direction are one fault. */
#pragma once

#include "explain/events.h"
#include "explain/sequence.h"

typedef enum {
    COURSE_PASSING,
    /* Its worst event, which is most of it, is there from the table's start. What is certain is
     * the change when it ends: the longer part after that may be the faulty one. */
    COURSE_OPENING,
    COURSE_ONGOING /* that event is still there at the table's end */
} Course;

typedef struct {
    int columns[MOST_SUSPECTS]; /* the main suspect first */
    int column_count;
    Pattern pattern; /* of its most serious event */
    bool is_minor;   /* only worth a look: it flags no rows, and follows the faults that are not */
    Direction direction;
    double size;    /* typical reading less expected value of the main suspect, in its units */
    double reading; /* its typical reading */
    double extreme; /* its reading where it is furthest off */
    double least_size, most_size; /* that four in five of its rows lie between, or NaN */
    /* The same for each of `columns`. A size has no sign if its direction is mixed. */
    Direction directions[MOST_SUSPECTS];
    double sizes[MOST_SUSPECTS];
    bool widespread;        /* many columns are off at once, and `columns` only lead them */
    DepartureList sequence; /* of its worst event */
    bool is_retold;         /* a more serious fault has the same origin */
    Event worst;            /* its most serious event */
    int64_t peak_row;       /* its worst row: the one with the highest score, in whichever event */
    double peak;
    Suspect peak_cause; /* the main suspect there */
    Course course;
    bool brief;                   /* its events are spikes of a row or two */
    int64_t rows, extent, events; /* as in an event, over all of them */
    int64_t first_row, last_row;
    double start, end, seconds; /* seconds in all; NaN without a time column */
    /* Above 0 for the one entry that sums up scattered faults of a row or two: how many sensors
     * have them. That entry lists no columns. */
    int scattered_columns;
} Fault;

/* Whether the event stands for the fault: it is the most serious, or has the worst row. */
static inline bool fault_is_led_by(const Fault *fault, const Event *event) {
    return event->peak_row == fault->worst.peak_row || event->peak_row == fault->peak_row;
}

enum { MOST_FAULTS = 50 };

typedef struct {
    Fault *faults; /* the most serious first */
    int count;
    int64_t total;        /* before the list was cut short */
    int64_t chance_rows;  /* in events that were put down to chance, and so to no fault */
    int64_t quiet_events; /* stretches with no outlier */
} FaultList;

/* Runs the search, whose `context` and `take` are not used, and fills the empty spool `events`.
 * `signals` is the number of columns that could have been blamed. */
bool faults_find(EventSearch search, int signals, Spool *events, FaultList *list, Arena *arena,
                 Error *error);
