/* Whether a long table's tags are read at the same times, whatever the order of its rows.
 *
 * Each bucket follows the time with the least hash among those that fall in it, as one-permutation
 * MinHash does, so it sees all the rows of that time. `Moments moments = {0}` has seen none. */
#pragma once

#include "base/common.h"

enum { MOMENT_BUCKETS = 256 };

typedef struct {
    uint64_t hash;
    int first_tag;
    bool used, shared, repeated; /* another tag has this time; the first has it again */
} Moment;

typedef struct {
    Moment buckets[MOMENT_BUCKETS];
} Moments;

void moments_add(Moments *moments, double time, int tag);

/* Whether most times have several tags, once each. A machine's states share only a coarse time,
 * such as a date, and each has that many times. */
bool moments_are_shared(const Moments *moments);
