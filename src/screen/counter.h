/* Columns that count rather than measure: record numbers, elapsed time and totalisers. */
#pragma once

#include "screen/profile.h"

/* Whole numbers under a name such as `batch` or `part_id`, unless they move as readings do. */
bool is_identifier(const char *name, const Block *sample, int column, const Profile *profile);

/* A counter, a total or a sensor. `profile` has its figures, though not yet its role. */
Role counting_role(const Block *sample, int column, const Profile *profile, bool in_order);
