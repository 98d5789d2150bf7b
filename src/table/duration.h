/* Lengths of time as spreadsheets and data frames write them. */
#pragma once

#include "base/common.h"

/* Reads "26:03:09", "0:01:39.2", "01:39.2" or "1 days 02:03:09" as seconds. "1:39", with neither
 * seconds nor a fraction, is hours and minutes, as a spreadsheet takes it. */
bool duration_parse(const char *text, size_t length, double *seconds);
