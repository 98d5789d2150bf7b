/* What the sample says about each column: the part that it plays, and its size and grain. */
#pragma once

#include "base/job.h"
#include "base/options.h"
#include "screen/fence.h"
#include "table/block.h"
#include "table/schema.h"

typedef enum {
    ROLE_SENSOR,
    ROLE_STATE, /* a number with only a few values: a flag or a set-point */
    ROLE_TOTAL, /* a meter or running total, which is judged by its increments */
    ROLE_CATEGORY,
    ROLE_TIME,
    ROLE_COUNTER, /* counts or identifies rows, and measures nothing */
    ROLE_CONSTANT,
    ROLE_EMPTY,
    ROLE_TEXT,
    ROLE_IGNORED
} Role;

const char *role_name(Role role);

/* Whether the row model uses such a column. */
static inline bool role_is_signal(Role role) {
    return role == ROLE_SENSOR || role == ROLE_STATE || role == ROLE_TOTAL;
}

/* The figures are for number columns, and leave out missing-value codes. */
typedef struct {
    Role role;
    const double *sorted; /* the sample's values, ascending */
    int count, distinct;
    double median;
    double spread; /* a robust standard deviation; 0 only if all values are equal */
    double step;   /* the resolution that values are rounded to, or 0 if none shows */
    double period; /* a full turn, if the values are angles that wrap; otherwise 0 */
    Codes codes;
} Profile;

/* Profiles each column, and turns the sample's missing-value codes into NaN. A column that
 * `fences` watches has the codes that they give; they may be NULL. */
bool profile_columns(const Job *job, const Schema *schema, const bool *ignored, const Fence *fences,
                     bool in_order, bool has_codes, Block *sample, Profile **profiles, Arena *arena,
                     Error *error);

/* Turns missing-value codes into NaN. */
void profile_blank_codes(const Profile *profiles, Block *block);

/* A profile's spread, for any ascending values: from the median absolute deviation or, if most are
 * tied, from that of the others and their share. */
double profile_spread(const double *sorted, int count);
