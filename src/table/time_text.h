/* Dates and times as people and loggers write them.
 *
 * A date is three fields in any order that the calendar allows, with any separator; its month may
 * be an English name and its year may have two digits. A clock may follow, with a fraction, AM or
 * PM, and a zone. */
#pragma once

#include "base/options.h"

enum { SECONDS_PER_DAY = 86400 };

/* Reads a whole text as seconds since 1970 on a clock `utc_offset` seconds east of UTC; a time
 * with no zone is taken to be on that clock already. DATES_AUTO accepts only dates that can be
 * read one way, and such a date is accepted under any order if its year is first or its month is
 * a name. */
bool time_parse(const char *text, size_t length, DateOrder order, int utc_offset, double *seconds);

/* Reads a time of day alone ("18:00", "6:00:00.5 PM", "18.00.00") as seconds since midnight.
 * Adding it to a date's seconds joins the two. */
bool time_parse_clock(const char *text, size_t length, int utc_offset, double *seconds);

/* Reads 20260105, 202601050310 or 20260105031000 as seconds since 1970; NaN for another number. */
double time_from_packed(double number);
enum { PACKED_DATES_END = 100000000 }; /* from here on they have a time of day */

enum { TIME_TEXT_SIZE = 32 };

/* "2026-01-05 03:10:00", with a fraction of a second if there is one; "" for NaN. */
void time_format(double seconds, char text[TIME_TEXT_SIZE]);
