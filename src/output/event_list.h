/* Picks from the events, of which there may be more than fit in memory. */
#pragma once

#include "output/output.h"

typedef struct {
    int64_t index; /* its place among all events */
    Event event;
    DepartureList sequence; /* empty, unless it was picked for a list */
} ListedEvent;

/* In order of time. */
typedef struct {
    ListedEvent *items;
    int count;
} EventList;

/* The few thousand that have most rows, or else the highest peaks. */
bool event_list_longest(const Subject *subject, EventList *events, Arena *arena, Error *error);

/* About `most` events. The faults share them evenly, so that a rare one is not
 * crowded out; each gives its leading events, and then its largest. The highest scores of all are
 * among them too. */
bool event_list_by_fault(const Subject *subject, int most, EventList *events, Arena *arena,
                         Error *error);

/* Calls `visit` for each event in turn, until it fails. */
typedef bool (*EventVisitor)(void *context, const ListedEvent *event, Error *error);
bool event_list_visit(const Findings *findings, EventVisitor visit, void *context, Error *error);
