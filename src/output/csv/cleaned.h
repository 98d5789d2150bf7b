/* The user's table, without its suspect cells and missing-value codes. */
#pragma once

#include "output/output.h"
#include "output/tables/frame.h"

/* As CSV. With `fill`, those cells hold their expected values. */
bool output_cleaned(const Subject *subject, astray_format format, const Sink *sink, Error *error);

/* Adds a row for each of those cells: row, column, value, expected and kind. */
bool output_corrections(Frame *frame, const Subject *subject, Error *error);

/* How many cells --clean changes; "" without that option. */
const char *story_cleaning(const Speaker *speaker, const Options *options);
