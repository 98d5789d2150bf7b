/* How a column writes its times: their shape and zone, and the order of day and month. */
#pragma once

#include "table/time_text.h"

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
