/* A lot, a machine or a part is known by its name, which only looks like a number or a time. */
#pragma once

#include "base/job.h"
#include "input/format.h"

/* Reads each column of names that was taken for numbers through, and makes it one of categories if
 * any name would be lost, as 39A would, or merged with another, as those of 18 digits would. The
 * source has that format, and no reader yet. */
bool names_settle(Source *source, Format *format, const Job *job, Error *error);

/* Makes the column one of categories, though without its dictionary. */
void names_keep_as_text(Format *format, int column);
