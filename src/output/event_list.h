/* Picks from the events, of which there may be more than fit in memory. */
#pragma once

#include "engine/findings.h"

typedef struct {
    int64_t index; /* its place among all events */
    Event event;
} ListedEvent;

/* The `most` events that have most rows, or else the highest peaks, in order of time. */
bool event_list_largest(const Findings *findings, int most, ListedEvent **events, int *count,
                        Arena *arena, Error *error);

/* About `most` events, in order of time. The faults share them evenly, so that a rare one is not
 * crowded out; each gives its leading events, and then its largest. The highest scores of all are
 * among them too. */
bool event_list_by_fault(const Findings *findings, int most, ListedEvent **events, int *count,
                         Arena *arena, Error *error);

/* Calls `visit` for each event in turn, until it fails. */
typedef bool (*EventVisitor)(void *context, const ListedEvent *event, Error *error);
bool event_list_visit(const Findings *findings, EventVisitor visit, void *context, Error *error);
