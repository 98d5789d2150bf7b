/* The readings of a long table, sorted by time in bounded memory. */
#pragma once

#include <math.h>

#include "base/job.h"
#include "base/spool.h"

enum { SECONDS_PER_HOUR = 3600 };

typedef struct {
    double time, value;
    int16_t tag;
    int16_t fold;   /* orders the two passes through an hour that the clock repeats; mostly 0 */
    int32_t repeat; /* the tag's readings just before it with the same time */
} Reading;

static inline double reading_hour(double time) {
    return floor(time / SECONDS_PER_HOUR);
}

/* Readings that are equal in this order were taken together. */
static inline int reading_order(const Reading *a, const Reading *b) {
    if (a->fold != b->fold && reading_hour(a->time) == reading_hour(b->time))
        return ORDER(a->fold, b->fold);
    return a->time != b->time ? ORDER(a->time, b->time) : ORDER(a->repeat, b->repeat);
}

typedef struct {
    Spool spool;     /* Reading; all of them, in order, once sorted */
    Buffer unsorted; /* Reading */
    Buffer runs;     /* SortedRun */
    size_t budget;
} Readings;

Readings readings_make(size_t budget);
bool readings_add(Readings *readings, const Reading *reading, Error *error);
bool readings_sort(Readings *readings, const Job *job, Error *error);
void readings_free(Readings *readings);
