/* Words for the things in one table: its columns, their readings, and places in it.
 * All of them are printable, and live in the arena. */
#pragma once

#include "engine/findings.h"
#include "output/story/words.h"

typedef struct {
    const Findings *findings;
    const Schema *schema;
    Arena *arena;
} Speaker;

Speaker speaker_for(const Findings *findings, Arena *arena);

const char *say_column(const Speaker *speaker, int column);
/* The first few by name: "a, b, c and 4 more". */
const char *say_columns(const Speaker *speaker, const int *columns, int count);

/* A cell of the column, without its unit: a number, a time or a category. "" for NaN. */
const char *say_cell(const Speaker *speaker, int column, double value, int digits);
/* "31 bar" */
const char *say_quantity(const Speaker *speaker, int column, double value, int digits);
/* "reads 182 bar where about 151 is expected" */
const char *say_suspect(const Speaker *speaker, const Suspect *suspect);

/* Whether the table has a clock, rather than plain numbers or nothing for its time. */
bool has_clock(const Schema *schema);
/* A stretch of the time column, in seconds or in its own numbers. */
const char *say_elapsed(const Speaker *speaker, double elapsed);

/* "11 Jan 03:10" or, where there is no clock or `time` is NaN, "row 1234". */
const char *say_moment(const Speaker *speaker, int64_t row, double time);
/* "row 1234 (11 Jan 03:10)" */
const char *say_row(const Speaker *speaker, int64_t row, double time);
/* "from 11 Jan 03:10 to 04:25", "in rows 491 to 565" */
const char *say_stretch(const Speaker *speaker, int64_t first, int64_t last, double start,
                        double end);
/* "5 Jan to 13 Jan 2026"; "" if there is no clock. */
const char *say_period(const Speaker *speaker);

/* A cell of the time column in full, for other programs; "" for NaN. */
const char *say_timestamp(const Speaker *speaker, double time);
