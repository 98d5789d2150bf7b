/* Columns that count rather than measure: record numbers, elapsed time and totalisers. */
#pragma once

#include "screen/profile.h"

/* Whole numbers under a name such as `batch` or `part_id`, unless they move as readings do. */
bool is_identifier(const char *name, const Block *sample, int column, const Profile *profile);

/* `profile` has its figures, though not yet its role. */
bool is_counter(const Block *sample, int column, const Profile *profile, bool in_order);
