/* Reads the outliers in order, each with its event. Events overlap, so their spans cannot tell. */
#pragma once

#include "base/cursor.h"
#include "engine/analysis.h"

typedef struct {
    Cursor outliers, events;
    int64_t event; /* the place of the last outlier's event */
} Members;

static inline Members members_of(const Analysis *analysis) {
    return (Members){{.spool = &analysis->outliers}, {.spool = &analysis->memberships}, NONE};
}

/* Valid until the next call. NULL at the end, or after a failure. */
static inline const Outlier *members_next(Members *members, Error *error) {
    const int64_t *event = cursor_next(&members->events, error);
    members->event = event ? *event : NONE;
    return event ? cursor_next(&members->outliers, error) : NULL;
}

static inline bool members_failed(const Members *members) {
    return members->outliers.failed || members->events.failed;
}
