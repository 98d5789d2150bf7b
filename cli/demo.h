/* The demo's log: the simulated machine's rows as CSV. */
#pragma once

#include <astray/astray.h>

enum { DEMO_ROWS = 100000 };

/* Whether writing the log there would destroy a file that is not an earlier one. */
bool demo_would_destroy(const char *path);

/* With `in_shots`, it is the log of the press, which has many rows to a shot. */
astray_status demo_write(astray_file *file, int64_t rows, uint64_t seed, bool in_shots,
                         astray_error *error);
