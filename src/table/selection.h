/* The rows that the user chose. Choosing none is an error.
 *
 * A bound is a time or a row number from 1, and is itself included; a date alone includes its
 * whole day. Where the time column holds plain numbers, a bound is one of those. */
#pragma once

#include "table/pass.h"

/* Applies --from, --to and --where in one pass, or in none if none is given. */
bool selection_choose(const Job *job, const Options *options, const Source *source, View *view,
                      Arena *arena, Error *error);

/* The rows of `within` that lie in any --baseline FROM..TO and no --exclude. Either bound may be
 * left out. */
bool selection_baseline(const Job *job, const Options *options, View within, View *view,
                        Arena *arena, Error *error);
