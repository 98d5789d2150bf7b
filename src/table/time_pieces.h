/* The steps of reading a time, which the survey of a column's style takes one by one. */
#pragma once

#include "table/time_text.h"

/* One of a date's three parts. A month's name has no digits. */
typedef struct {
    int value, digits;
} TimeField;

/* A text taken apart, before the order of its date is settled. */
typedef struct {
    TimeField date[3];
    char separator;
    bool has_clock, twelve_hour, zoned;
    int clock, zone; /* seconds */
    double fraction;
} TimePieces;

/* A date with any clock after it, or a clock alone. False unless that is all of the text. */
bool time_take_apart(const char *text, size_t length, TimePieces *parts);
bool time_take_lone_clock(const char *text, size_t length, TimePieces *parts);
bool time_has_month_name(const TimePieces *parts);
/* Days since 1970. False if the date cannot be read in that order. */
bool time_settle_date(const TimePieces *parts, DateOrder order, int *days);
