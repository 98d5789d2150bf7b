/* The demo's log: the simulated machine's rows as CSV. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { DEMO_ROWS = 100000 };

typedef struct {
    int64_t rows;
    uint64_t seed;
    bool in_shots; /* the log of the press, which has many rows to a shot */
} DemoPlan;

/* Takes the next bytes, with the share of the rows that is done. False stops the log. */
typedef bool (*DemoWriter)(void *user, const char *bytes, size_t size, double done);

/* False if it was stopped. */
bool demo_write(DemoPlan plan, DemoWriter writer, void *user);

/* Whether the file begins as either log does. */
bool demo_is_log(const char *path);
