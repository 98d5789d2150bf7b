#include "output/story/words.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>
#include <time.h>

#include "base/number.h"
#include "system/libc.h"

enum { LONGEST_WHOLE = 6 };

const char *say(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_format_list(arena, format, arguments);
    va_end(arguments);
    return text ? text : "";
}

const char *say_count(Arena *arena, int64_t count) {
    if (count < 1000)
        return say(arena, "%" PRId64, count);
    return say(arena, "%s,%03d", say_count(arena, count / 1000), (int)(count % 1000));
}

const char *say_counted(Arena *arena, int64_t count, const char *noun) {
    return say(arena, "%s %s%s", say_count(arena, count), noun, agreeing(count, "", "s"));
}

const char *say_number(Arena *arena, double number, int digits) {
    char text[NUMBER_TEXT_SIZE];
    /* So many digits are asked for only of a reading, whose whole part should be exact. */
    bool whole = digits >= LONGEST_WHOLE && fabs(number) >= pow(10, digits);
    double rounded = whole ? round(number) : number_round(number, digits);
    if (rounded == trunc(rounded) && fabs(rounded) < 1e12)
        return say(arena, "%" PRId64, (int64_t)rounded);
    /* The shortest form of 0.0008 is 8e-04. */
    bool short_anyway = digits == 0 && number_round(number, DBL_DIG) == number;
    number_format(number, short_anyway ? DBL_DIG : digits, text);
    return say(arena, "%s", text);
}

int digits_to_tell_apart(double number, double other) {
    enum { FEWEST = 3, MOST = 12 };
    double whole = floor(log10(fabs(number))) + 1;
    double needed = whole - floor(log10(fabs(number - other))) + 1;
    if (!isfinite(needed))
        return FEWEST + 1;
    /* A reading of 1187 should not be shown as 1190. */
    return (int)CLAMP(fmax(needed, fmin(whole, LONGEST_WHOLE)), FEWEST, MOST);
}

const char *say_percent(Arena *arena, double share) {
    double percent = 100 * share;
    if (percent > 0 && percent < 0.001)
        return "under 0.001%";
    if (percent > 99.9 && percent < 100)
        return "over 99.9%";
    int digits = percent < 0.1 ? 1 : percent > 99 ? 3 : 2;
    return say(arena, "%s%%", say_number(arena, percent, digits));
}

const char *say_rate(Arena *arena, double rate) {
    double rows = number_round(1 / rate, 2);
    bool countable = rows >= 10 && rows < 1e15;
    return say(arena, "1 in %s",
               countable ? say_count(arena, (int64_t)rows) : say_number(arena, rows, 0));
}

const char *say_duration(Arena *arena, double seconds) {
    static const struct {
        const char *name;
        double seconds, until;
    } units[] = {
        {"second", 1, 99}, {"minute", 60, 99}, {"hour", 3600, 48}, {"day", 86400, INFINITY}};
    int i = 0;
    while (seconds / units[i].seconds > units[i].until)
        i++;
    double amount = seconds / units[i].seconds;
    const char *number =
        amount < 100 ? say_number(arena, amount, 2) : say_number(arena, round(amount), 0);
    return say(arena, "%s %s%s", number, units[i].name, strcmp(number, "1") == 0 ? "" : "s");
}

const char *say_time(Arena *arena, double seconds, unsigned parts) {
    static const char months[][4] = {"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                     "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
    time_t whole = (time_t)floor(fmin(fmax(seconds, -1e15), 1e15));
    struct tm time = utc_calendar(whole);
    const char *day =
        parts & SHOW_DAY ? say(arena, " %d %s", time.tm_mday, months[time.tm_mon]) : "";
    const char *year = parts & SHOW_YEAR ? say(arena, " %d", time.tm_year + 1900) : "";
    const char *minute =
        parts & SHOW_MINUTE ? say(arena, " %02d:%02d", time.tm_hour, time.tm_min) : "";
    const char *second = parts & SHOW_SECOND ? say(arena, ":%02d", time.tm_sec) : "";
    const char *text = say(arena, "%s%s%s%s", day, year, minute, second);
    return text + (text[0] == ' ');
}

const char *say_joined(Arena *arena, const char *first, const char *between, const char *second) {
    return say(arena, "%s%s%s", first, *first && *second ? between : "", second);
}

const char *say_list(Arena *arena, const char *const *items, int shown, int64_t total) {
    const char *text = shown > 0 ? items[0] : "";
    for (int i = 1; i < shown; i++)
        text = say(arena, "%s%s%s", text, i == total - 1 ? " and " : ", ", items[i]);
    if (total > shown)
        text = say(arena, "%s and %s more", text, say_count(arena, total - shown));
    return text;
}
