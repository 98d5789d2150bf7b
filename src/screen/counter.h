/* Columns that count rather than measure: record numbers, elapsed time and totalisers. */
#pragma once

#include "screen/profile.h"

/* Whether a name is like "Batch", "Lot no." or "part_id". Such numbers may follow any scheme. */
bool names_identifier(const char *name);

/* `profile` has its figures, though not yet its role. */
bool is_counter(const Block *sample, int column, const Profile *profile, bool in_order);
