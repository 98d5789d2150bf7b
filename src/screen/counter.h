/* Columns that count rather than measure: record numbers, elapsed time and totalisers. */
#pragma once

#include "screen/profile.h"

/* `profile` has its figures, though not yet its role. */
bool is_counter(const Block *sample, int column, const Profile *profile, bool in_order);
