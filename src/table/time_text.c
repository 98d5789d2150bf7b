#include "table/time_text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "base/ascii.h"
#include "base/number.h"
#include "system/libc.h"
#include "table/time_pieces.h"

enum {
    CENTURY_PIVOT = 69, /* as in POSIX: two-digit years run from 1969 to 2068 */
    ISO_LENGTH = 19,
    MOST_DIGITS = 9
};

typedef struct {
    const char *at, *end;
} TextCursor;

/* ---- Characters ---- */

static inline char peek(const TextCursor *cursor, int ahead) {
    return (char)(cursor->end - cursor->at > ahead ? cursor->at[ahead] : 0);
}

static inline bool take(TextCursor *cursor, char c) {
    bool found = cursor->at < cursor->end && *cursor->at == c;
    cursor->at += found;
    return found;
}

/* Unlike a call to strchr, this becomes a few comparisons. */
static inline bool is_any(char c, const char *set) {
    bool found = false;
    for (size_t i = 0; i < strlen(set); i++)
        found |= c == set[i];
    return found;
}

static inline void skip_any(TextCursor *cursor, const char *set) {
    while (is_any(peek(cursor, 0), set))
        cursor->at++;
}

/* Recent systems put a narrow no-break space before AM and PM. */
static void skip_spaces(TextCursor *cursor) {
    skip_any(cursor, " \xC2\xA0\xE2\x80\xAF");
}

static inline TimeField take_digits(TextCursor *cursor, int most) {
    TimeField field = {0};
    for (; field.digits < most && is_digit(peek(cursor, 0)); field.digits++)
        field.value = field.value * 10 + (*cursor->at++ - '0');
    return field;
}

/* Takes a word that is one of `names`, or three or more of its first letters, and returns its
 * place from 1; or 0. */
static int take_name(TextCursor *cursor, const char *const *names, int count) {
    int length = 0;
    while (is_letter(peek(cursor, length)))
        length++;
    for (int i = 0; length >= 3 && i < count; i++) {
        int same = 0;
        while (same < length && lower_case(cursor->at[same]) == names[i][same])
            same++;
        if (same == length) {
            cursor->at += length;
            return i + 1;
        }
    }
    return 0;
}

/* ---- The clock ---- */

static inline void take_fraction(TextCursor *cursor, TimePieces *parts) {
    static const double scale[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
    char mark = peek(cursor, 0);
    if ((mark != '.' && mark != ',' && mark != ':' && mark != ';') || !is_digit(peek(cursor, 1)))
        return;
    cursor->at++;
    TimeField fraction = take_digits(cursor, MOST_DIGITS);
    parts->fraction = fraction.value / scale[fraction.digits];
    while (is_digit(peek(cursor, 0)))
        cursor->at++;
}

static bool take_meridiem(TextCursor *cursor, int *hour, TimePieces *parts) {
    TextCursor rest = *cursor;
    skip_spaces(&rest);
    bool after_noon = take(&rest, 'P') || take(&rest, 'p');
    if (!after_noon && !take(&rest, 'A') && !take(&rest, 'a'))
        return true;
    take(&rest, '.');
    if ((!take(&rest, 'M') && !take(&rest, 'm')) || is_letter(peek(&rest, 0)))
        return true;
    take(&rest, '.');
    *cursor = rest;
    parts->twelve_hour = true;
    bool valid = *hour <= 12;
    *hour = *hour % 12 + (after_noon ? 12 : 0);
    return valid;
}

/* Abbreviations other than UTC's mean different things in different countries, so such a time is
 * left on its own clock. */
static bool take_zone(TextCursor *cursor, TimePieces *parts) {
    static const char *const universal[] = {"utc", "gmt"};
    skip_spaces(cursor);
    parts->zoned =
        take(cursor, 'Z') || take(cursor, 'z') || take_name(cursor, universal, COUNT_OF(universal));
    int sign = take(cursor, '+') ? 1 : -(int)take(cursor, '-');
    if (sign) {
        TimeField hours = take_digits(cursor, 2);
        take(cursor, ':');
        TimeField minutes = take_digits(cursor, 2);
        parts->zoned = true;
        parts->zone = sign * (hours.value * 3600 + minutes.value * 60);
        if (!hours.digits || hours.value > 14 || minutes.digits == 1 || minutes.value > 59)
            return false;
        skip_spaces(cursor);
        take_name(cursor, universal, COUNT_OF(universal));
    }
    if (peek(cursor, 0) == '[' && cursor->end[-1] == ']') /* [Europe/Berlin], as in RFC 9557 */
        cursor->at = cursor->end;
    int letters = 0;
    while (peek(cursor, letters) >= 'A' && peek(cursor, letters) <= 'Z')
        letters++;
    if ((letters == 3 || letters == 4) && cursor->at[letters - 1] == 'T')
        cursor->at += letters;
    return true;
}

static inline bool set_clock(TimePieces *parts, int hour, int minute, int second) {
    parts->has_clock = true;
    parts->clock = hour * 3600 + minute * 60 + second;
    return minute < 60 && second <= 60 && (hour < 24 || parts->clock == SECONDS_PER_DAY);
}

/* With no date before it, a clock must not look like a number or like a date with dashes. */
static bool take_clock(TextCursor *cursor, bool alone, TimePieces *parts) {
    TimeField hour = take_digits(cursor, 2), second = {0};
    char mark = peek(cursor, 0);
    bool packed = is_digit(mark);
    if (!hour.digits || (!packed && !is_any(mark, ":.-_")))
        return false;
    cursor->at += !packed;
    TimeField minute = take_digits(cursor, 2);
    if (packed ? is_digit(peek(cursor, 0)) : take(cursor, mark)) {
        second = take_digits(cursor, 2);
        if (!second.digits)
            return false;
        take_fraction(cursor, parts);
    }
    if (!minute.digits || (mark != ':' && (minute.digits == 1 || second.digits == 1)))
        return false;
    if (alone && mark != ':' && (mark != '.' || !second.digits))
        return false;
    if (cursor->at == cursor->end)
        return set_clock(parts, hour.value, minute.value, second.value);
    return take_meridiem(cursor, &hour.value, parts) &&
           set_clock(parts, hour.value, minute.value, second.value) && take_zone(cursor, parts);
}

/* Only after a space or a T, since 10.1.12.13 is no time. */
static bool take_lone_hour(TextCursor *cursor, TimePieces *parts) {
    TextCursor rest = *cursor;
    TimeField hour = take_digits(&rest, 2);
    if (!is_any(cursor->at[-1], "Tt ") || !hour.digits ||
        !take_meridiem(&rest, &hour.value, parts) || rest.at < rest.end)
        return false;
    bool valid = set_clock(parts, hour.value, 0, 0);
    *cursor = valid ? rest : *cursor;
    return valid;
}

/* ---- The date ---- */

static bool take_field(TextCursor *cursor, TimeField *field) {
    static const char *const months[] = {"january",   "february", "march",    "april",
                                         "may",       "june",     "july",     "august",
                                         "september", "october",  "november", "december"};
    *field = take_digits(cursor, MOST_DIGITS - 1);
    if (!field->digits)
        field->value = take_name(cursor, months, COUNT_OF(months));
    return field->digits || field->value;
}

bool time_has_month_name(const TimePieces *parts) {
    return !parts->date[0].digits || !parts->date[1].digits;
}

static bool take_date(TextCursor *cursor, TimePieces *parts) {
    static const char separators[] = "-/._, ";
    TimeField *date = parts->date;
    if (!take_field(cursor, &date[0]))
        return false;
    if (date[0].digits == 8) { /* 20260105T031000; with no clock it is just a number */
        int packed = date[0].value;
        date[0] = (TimeField){packed / 10000, 4};
        date[1] = (TimeField){packed / 100 % 100, 2};
        date[2] = (TimeField){packed % 100, 2};
        return is_any(peek(cursor, 0), "Tt _-");
    }
    parts->separator = peek(cursor, 0);
    skip_any(cursor, separators);
    if (!take_field(cursor, &date[1]))
        return false;
    if (!time_has_month_name(parts) &&
        (peek(cursor, 0) != parts->separator || peek(cursor, 0) == ','))
        return false;
    skip_any(cursor, separators);
    /* C's own form has the year last: Mon Jan 5 03:10:00 2026. */
    if (!date[0].digits && peek(cursor, 2) == ':') {
        if (!take_clock(cursor, true, parts))
            return false;
        skip_spaces(cursor);
    }
    date[2] = take_digits(cursor, 4);
    return date[2].digits > 0 && !is_digit(peek(cursor, 0));
}

bool time_take_apart(const char *text, size_t length, TimePieces *parts) {
    static const char *const weekdays[] = {"monday", "tuesday",  "wednesday", "thursday",
                                           "friday", "saturday", "sunday"};
    TextCursor cursor = {text, text + length};
    *parts = (TimePieces){0};
    skip_spaces(&cursor);
    if (take_name(&cursor, weekdays, COUNT_OF(weekdays)))
        skip_any(&cursor, "., ");
    if (!take_date(&cursor, parts))
        return false;
    skip_any(&cursor, "Tt-_:/., ");
    if (cursor.at < cursor.end && !parts->has_clock && !take_lone_hour(&cursor, parts) &&
        !take_clock(&cursor, false, parts))
        return false;
    skip_spaces(&cursor);
    return cursor.at == cursor.end;
}

/* Days since 1970, by Howard Hinnant's days_from_civil. False if there is no such day. */
static inline bool count_days(unsigned year, unsigned month, unsigned day, int *days) {
    static const unsigned char longest[] = {31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    if (year < 1 || month - 1 >= 12 || day - 1 >= longest[month - 1])
        return false;
    if (month == 2 && day == 29 && (year % 4 != 0 || (year % 100 == 0 && year % 400 != 0)))
        return false;
    unsigned years = year - (month <= 2), since_march = month > 2 ? month - 3 : month + 9;
    unsigned leap_days = years / 4 - years / 100 + years / 400;
    *days = (int)(years * 365 + leap_days + (153 * since_march + 2) / 5 + day - 1) - 719468;
    return true;
}

/* The order that a date's own look settles, or else `order`. */
static DateOrder evident_order(const TimePieces *parts, DateOrder order) {
    if (parts->date[0].digits == 4)
        return parts->date[2].digits <= 2 ? DATES_YMD : order;
    if (!parts->date[0].digits)
        return DATES_MDY;
    if (!parts->date[1].digits && (order != DATES_YMD || parts->date[2].digits == 4))
        return DATES_DMY;
    return order;
}

static bool date_in_order(const TimePieces *parts, DateOrder order, int *days) {
    static const struct {
        int year, month, day;
    } places[] = {[DATES_DMY] = {2, 1, 0}, [DATES_MDY] = {2, 0, 1}, [DATES_YMD] = {0, 1, 2}};
    TimeField year = parts->date[places[order].year], month = parts->date[places[order].month],
              day = parts->date[places[order].day];
    if (year.digits == 2)
        year.value += year.value < CENTURY_PIVOT ? 2000 : 1900;
    return (year.digits == 2 || year.digits == 4) && month.digits <= 2 &&
           (day.digits == 1 || day.digits == 2) &&
           count_days(year.value, month.value, day.value, days);
}

bool time_settle_date(const TimePieces *parts, DateOrder order, int *days) {
    order = evident_order(parts, order);
    if (order != DATES_AUTO)
        return date_in_order(parts, order, days);
    bool found = false;
    for (order = DATES_DMY; order <= DATES_YMD; order++) {
        int reading = 0;
        if (!date_in_order(parts, order, &reading))
            continue;
        if (found && reading != *days)
            return false;
        found = true;
        *days = reading;
    }
    return found;
}

static inline double to_seconds(const TimePieces *parts, int days, int utc_offset) {
    int shift = parts->zoned ? utc_offset - parts->zone : 0;
    return (double)((int64_t)days * SECONDS_PER_DAY + parts->clock + shift) + parts->fraction;
}

/* ---- Reading ---- */

typedef unsigned char Eight __attribute__((vector_size(8)));

/* True if eight characters have digits where `form` has '0', and its other characters elsewhere. */
static inline bool match_eight(const char *text, const char *form, Eight *digits) {
    Eight want;
    memcpy(digits, text, sizeof want);
    memcpy(&want, form, sizeof want);
    *digits -= want;
    return !(uint64_t)(*digits > ((Eight)(want == '0') & 9));
}

static inline int pair(Eight digits, int at) {
    return digits[at] * 10 + digits[at + 1];
}

/* The usual form, without the search for fields. */
static inline bool parse_iso(const char *text, size_t length, int utc_offset, double *seconds) {
    Eight date, clock;
    if (length < ISO_LENGTH || !match_eight(text, "0000-00-", &date) ||
        !match_eight(text + 11, "00:00:00", &clock) || (text[10] != ' ' && text[10] != 'T'))
        return false;
    TextCursor cursor = {text + 8, text + 10};
    TimeField day = take_digits(&cursor, 2);
    TimePieces parts = {0};
    int days = 0;
    cursor = (TextCursor){text + ISO_LENGTH, text + length};
    take_fraction(&cursor, &parts);
    if (cursor.at < cursor.end && !take_zone(&cursor, &parts))
        return false;
    if (cursor.at < cursor.end || day.digits < 2 ||
        !set_clock(&parts, pair(clock, 0), pair(clock, 3), pair(clock, 6)) ||
        !count_days(pair(date, 0) * 100 + pair(date, 2), pair(date, 5), day.value, &days))
        return false;
    *seconds = to_seconds(&parts, days, utc_offset);
    return true;
}

bool time_parse(const char *text, size_t length, DateOrder order, int utc_offset, double *seconds) {
    if (parse_iso(text, length, utc_offset, seconds))
        return true;
    TimePieces parts;
    int days = 0;
    if (!time_take_apart(text, length, &parts) || !time_settle_date(&parts, order, &days))
        return false;
    *seconds = to_seconds(&parts, days, utc_offset);
    return true;
}

bool time_take_lone_clock(const char *text, size_t length, TimePieces *parts) {
    TextCursor cursor = {text, text + length};
    *parts = (TimePieces){0};
    skip_spaces(&cursor);
    return take_clock(&cursor, true, parts) && cursor.at == cursor.end;
}

bool time_parse_clock(const char *text, size_t length, int utc_offset, double *seconds) {
    TimePieces parts;
    if (!time_take_lone_clock(text, length, &parts))
        return false;
    *seconds = to_seconds(&parts, 0, utc_offset);
    return true;
}

double time_from_packed(double number) {
    if (!(number >= 1e7 && number < 1e14) || number != floor(number))
        return NAN;
    int64_t digits = (int64_t)number;
    digits *= number < PACKED_DATES_END ? 1000000 : number < 1e12 ? 100 : 1;
    int date = (int)(digits / 1000000), clock = (int)(digits % 1000000), days = 0;
    TimePieces parts = {0};
    bool valid = count_days(date / 10000, date / 100 % 100, date % 100, &days) &&
                 set_clock(&parts, clock / 10000, clock / 100 % 100, clock % 100);
    return valid ? to_seconds(&parts, days, 0) : NAN;
}

/* ---- Writing ---- */

void time_format(double seconds, char text[TIME_TEXT_SIZE]) {
    static const double year_1000 = -30610224000.0, year_10000 = 253402300800.0;
    text[0] = '\0';
    if (!(seconds >= year_1000 && seconds < year_10000)) {
        if (!isnan(seconds))
            number_format(seconds, 0, text);
        return;
    }
    /* A double holds today's times to a quarter of a microsecond. */
    int micros = (int)lround((seconds - floor(seconds)) * 1e6);
    time_t whole = (time_t)floor(seconds) + micros / 1000000;
    struct tm civil = utc_calendar(whole);
    size_t length = strftime(text, TIME_TEXT_SIZE, "%Y-%m-%d %H:%M:%S", &civil);
    if (micros % 1000000 == 0)
        return;
    length += (size_t)snprintf(text + length, TIME_TEXT_SIZE - length, ".%06d", micros);
    while (text[length - 1] == '0')
        text[--length] = '\0';
}
