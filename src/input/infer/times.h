/* Which columns tell the time, and how: as counts, in several columns, or as elapsed time. */
#pragma once

#include "input/format.h"
#include "input/infer/tally.h"

/* Whether a column's numbers are times, by their size and by its name or because that is
 * `expected`. If so, this completes its rule and its style. */
bool times_are_counted(const Format *format, const CellTally *tallies, int column, bool expected,
                       CellRule *rule, TimeStyle *style);

/* Whether a column such as 0:01:39 holds lengths of time rather than times of day. */
bool times_are_durations(const CellTally *tally, const char *name);

/* Gives each date its time of day and its milliseconds, where those have columns of their own. */
void times_join(Format *format, const CellTally *tallies, const Schema *like, TimeStyle *styles);

/* Sets the schema's time column. The tallies are `faithful` if they saw the cells themselves, and
 * not one example for a whole column. */
bool times_choose(Format *format, const CellTally *tallies, bool faithful, const Options *options,
                  const Schema *like, Error *error);
void times_describe(Format *format, TimeStyle style);

/* A column such as "Time (s)" is elapsed time if it rises but for a rare restart. */
bool times_name_elapsed(const char *name, int column);
bool times_run_on(int64_t rises, int64_t falls);
