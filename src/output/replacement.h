/* Whether an output may take the name that it was given.
 *
 * `--report day*.csv` makes the first log the report, so a file is replaced only if it is empty or
 * begins as this kind of output does. */
#pragma once

#include "system/destination.h"

typedef enum {
    OUTPUT_SUMMARY,
    OUTPUT_JSON,
    OUTPUT_ROWS,
    OUTPUT_EVENTS,
    OUTPUT_ALARMS,
    OUTPUT_TABLE,
    OUTPUT_BATCHES,
    OUTPUT_REPORT,
    OUTPUT_MODEL
} OutputKind;

/* Fails if the path ends as another format's does, or holds a file that is something else. */
bool replacement_check(const Destination *destination, OutputKind kind, Error *error);

/* The first of those checks alone, for `what`, such as "report". */
bool replacement_check_ending(const char *label, const char *what, const char *format,
                              Error *error);

/* By the letters of its first line, since a spreadsheet may have saved it. */
bool is_alarm_list(const char *text);
