/* Dates and times as people and loggers write them. */
#pragma once

#include "base/options.h"

/* Reads a whole text as seconds since 1970 on a clock `utc_offset` seconds east of UTC; a time
 * with no zone is taken to be on that clock already. DATES_AUTO accepts only dates that can be
 * read one way. */
bool time_parse(const char *text, size_t length, DateOrder order, int utc_offset, double *seconds);

enum { TIME_TEXT_SIZE = 32 };

/* "2026-01-05 03:10:00", with a fraction of a second if there is one; "" for NaN. */
void time_format(double seconds, char text[TIME_TEXT_SIZE]);
