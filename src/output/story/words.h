/* Figures as an engineer would write them, in every locale alike.
 *
 * The texts live in the arena. If it runs out they are "", and the arena remembers. */
#pragma once

#include "base/arena.h"

const char *say(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* "19,412" */
const char *say_count(Arena *arena, int64_t count);
/* "1 row", "2,807 rows" */
const char *say_counted(Arena *arena, int64_t count, const char *noun);

static inline const char *agreeing(int64_t count, const char *one, const char *many) {
    return count == 1 ? one : many;
}

/* Rounded to `digits` significant digits or, for 0, exact. No exponent at everyday sizes. */
const char *say_number(Arena *arena, double number, int digits);
/* The significant digits that show how `number` differs from `other`. */
int digits_to_tell_apart(double number, double other);

/* "0.54%", "97%". Only none is "0%", and only all is "100%". */
const char *say_percent(Arena *arena, double share);

/* "1 in 1,000" */
const char *say_rate(Arena *arena, double rate);

/* "0.4 seconds", "59 minutes", "3.5 days" */
const char *say_duration(Arena *arena, double seconds);

typedef enum {
    SHOW_DAY = 1 << 0,
    SHOW_YEAR = 1 << 1,
    SHOW_MINUTE = 1 << 2,
    SHOW_SECOND = 1 << 3
} TimeParts;

/* "11 Jan 2026 03:10:05", or the parts of it that are asked for. */
const char *say_time(Arena *arena, double seconds, unsigned parts);

/* Two parts, either of which may be empty. */
const char *say_joined(Arena *arena, const char *first, const char *between, const char *second);

/* "a, b and c" or, if only `shown` of `total` items are given, "a, b and 4 more". */
const char *say_list(Arena *arena, const char *const *items, int shown, int64_t total);
