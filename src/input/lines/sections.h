/* An export that gains or loses a column midway, under a second header. */
#pragma once

#include "input/lines/lines.h"

/* Appends a LinePlace for each later header that differs from the one before it. The file is read
 * through only if its header is at the top, and some rows further down are of another width. */
bool sections_find(const TextFile *file, const Job *job, Buffer *list, Error *error);
