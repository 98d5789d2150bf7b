#include "output/story/phrases.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "table/time_text.h"

enum { MOST_NAMED = 3, LONGEST_NAME = 60, READING_DIGITS = 7 };

Speaker speaker_for(const Findings *findings, Arena *arena) {
    return (Speaker){findings, &findings->source->schema, arena};
}

/* A name of any length may come from the input, but a line should stay a line. */
static const char *say_name(Arena *arena, const char *name) {
    const char *text = text_printable(arena, name);
    if (text_width(text, strlen(text)) <= LONGEST_NAME)
        return text;
    int length = (int)text_fitting(text, strlen(text), LONGEST_NAME - strlen("..."));
    return say(arena, "%.*s...", length, text);
}

const char *say_column(const Speaker *speaker, int column) {
    return say_name(speaker->arena, speaker->schema->columns[column].name);
}

const char *say_columns(const Speaker *speaker, const int *columns, int count) {
    const char *names[MOST_NAMED + 1] = {0};
    int shown = count <= MOST_NAMED + 1 ? count : MOST_NAMED;
    for (int i = 0; i < shown; i++)
        names[i] = say_column(speaker, columns[i]);
    return say_list(speaker->arena, names, shown, count);
}

static const char *say_full_time(Arena *arena, double seconds) {
    char text[TIME_TEXT_SIZE];
    time_format(seconds, text);
    return say(arena, "%s", text);
}

const char *say_cell(const Speaker *speaker, int column, double value, int digits) {
    const Column *about = &speaker->schema->columns[column];
    if (isnan(value))
        return "";
    if (about->kind == KIND_CATEGORY)
        return say_name(speaker->arena, dictionary_name(about->categories, (int)value));
    if (about->kind == KIND_TIME)
        return say_full_time(speaker->arena, value);
    return say_number(speaker->arena, value, digits);
}

const char *say_quantity(const Speaker *speaker, int column, double value, int digits) {
    const char *unit = say_name(speaker->arena, speaker->schema->columns[column].unit);
    return say(speaker->arena, "%s%s%s", say_cell(speaker, column, value, digits), *unit ? " " : "",
               unit);
}

const char *say_suspect(const Speaker *speaker, const Suspect *suspect) {
    int column = suspect->column;
    double value = suspect->value, expected = suspect->expected;
    if (isnan(expected))
        return say(speaker->arena, "reads %s",
                   say_quantity(speaker, column, value, READING_DIGITS));
    return say(speaker->arena, "reads %s where about %s is expected",
               say_quantity(speaker, column, value, digits_to_tell_apart(value, expected)),
               say_cell(speaker, column, expected, digits_to_tell_apart(expected, value)));
}

bool has_clock(const Schema *schema) {
    return schema->time != NONE && schema->columns[schema->time].kind == KIND_TIME;
}

const char *say_elapsed(const Speaker *speaker, double elapsed) {
    if (has_clock(speaker->schema))
        return say_duration(speaker->arena, elapsed);
    return say_quantity(speaker, speaker->schema->time, elapsed, 3);
}

static bool same_day(double a, double b) {
    return floor(a / SECONDS_PER_DAY) == floor(b / SECONDS_PER_DAY);
}

/* A time of day without a date is kept as the first day of 1970. */
static bool has_dates(const Findings *findings) {
    return !same_day(findings->start, 0) || !same_day(findings->end, 0);
}

/* As much of a time as tells the table's rows apart. */
static unsigned parts_for(const Findings *findings) {
    double span = fabs(findings->end - findings->start);
    unsigned parts = has_dates(findings) ? SHOW_DAY : 0;
    if (span > 300.0 * SECONDS_PER_DAY)
        parts |= SHOW_YEAR;
    if (span < 0.9 * SECONDS_PER_DAY * (double)(findings->rows - 1))
        parts |= span < SECONDS_PER_DAY / 4.0 ? SHOW_MINUTE | SHOW_SECOND : SHOW_MINUTE;
    return parts ? parts : SHOW_MINUTE;
}

const char *say_moment(const Speaker *speaker, int64_t row, double time) {
    if (!has_clock(speaker->schema) || isnan(time))
        return say(speaker->arena, "row %" PRId64, row + 1);
    return say_time(speaker->arena, time, parts_for(speaker->findings));
}

const char *say_row(const Speaker *speaker, int64_t row, double time) {
    const char *number = say_moment(speaker, row, NAN);
    if (!has_clock(speaker->schema) || isnan(time))
        return number;
    return say(speaker->arena, "%s (%s)", number, say_moment(speaker, row, time));
}

const char *say_stretch(const Speaker *speaker, int64_t first, int64_t last, double start,
                        double end) {
    Arena *arena = speaker->arena;
    if (first == last)
        return say(arena, "in %s", say_row(speaker, first, start));
    if (!has_clock(speaker->schema) || isnan(start) || isnan(end))
        return say(arena, "in rows %" PRId64 " to %" PRId64, first + 1, last + 1);
    unsigned parts = parts_for(speaker->findings);
    if (fabs(end - start) < 120)
        parts |= SHOW_MINUTE | SHOW_SECOND;
    bool one_day = same_day(start, end) && (parts & SHOW_MINUTE);
    return say(arena, "from %s to %s", say_time(arena, start, parts),
               say_time(arena, end, one_day ? parts & ~(SHOW_DAY | SHOW_YEAR) : parts));
}

const char *say_period(const Speaker *speaker) {
    const Findings *findings = speaker->findings;
    Arena *arena = speaker->arena;
    double start = findings->start, end = findings->end;
    if (!has_clock(speaker->schema) || isnan(start) || isnan(end))
        return "";
    unsigned date = has_dates(findings) ? SHOW_DAY | SHOW_YEAR : 0;
    if (same_day(start, end))
        return say(arena, "%s to %s", say_time(arena, start, date | SHOW_MINUTE),
                   say_time(arena, end, SHOW_MINUTE));
    bool one_year = strcmp(say_time(arena, start, SHOW_YEAR), say_time(arena, end, SHOW_YEAR)) == 0;
    return say(arena, "%s to %s", say_time(arena, start, one_year ? SHOW_DAY : date),
               say_time(arena, end, date));
}

const char *say_timestamp(const Speaker *speaker, double time) {
    int column = speaker->schema->time;
    return column == NONE ? "" : say_cell(speaker, column, time, 0);
}
