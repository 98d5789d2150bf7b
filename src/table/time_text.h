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

typedef struct {
    int64_t dates;              /* the cells that can be read in one order */
    double first, last, travel; /* in days */
} OrderEvidence;

/* What some cells of one column, in row order, show. Start from `TimeSurvey survey = {0}`. */
typedef struct {
    int64_t clocks;     /* cells that can be read as a time of day alone */
    int64_t with_clock; /* dates that have a time of day */
    int64_t named_months;
    int64_t month_first_style; /* slashes with AM or PM, as in the United States */
    OrderEvidence by_order[DATES_YMD + 1];
    bool zoned;
    int utc_offset;
} TimeSurvey;

void time_survey_add(TimeSurvey *survey, const char *text, size_t length);

typedef enum { TIMES_NONE, TIMES_CLOCK, TIMES_DATE, TIMES_DATE_AND_CLOCK } TimeShape;

typedef struct {
    TimeShape shape;
    int64_t count;      /* cells that can be read this way */
    DateOrder order;    /* for time_parse */
    bool order_matters; /* another order would read some cell differently */
    bool guessed;       /* another order reads as many cells, as other dates: tell the user */
    bool zoned;
    int utc_offset; /* of the first cell that has a zone */
} TimeStyle;

/* Unless `order` is given, takes the one that reads most cells; then the one under which time
 * moves least; then the one that is usual with such punctuation. */
TimeStyle time_survey_style(const TimeSurvey *survey, DateOrder order);

enum { TIME_TEXT_SIZE = 32 };

/* "2026-01-05 03:10:00", with a fraction of a second if there is one; "" for NaN. */
void time_format(double seconds, char text[TIME_TEXT_SIZE]);
