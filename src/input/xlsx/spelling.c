#include "input/xlsx/spelling.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/ascii.h"
#include "base/number.h"
#include "base/text.h"
#include "table/time_text.h"

enum {
    /* 1 January 1970 as a serial day, in each date system. */
    EPOCH_1900 = 25569,
    EPOCH_1904 = 24107,
    LAST_SERIAL = 2958465,
    ESCAPE_LENGTH = 7
};

/* The character that "_x000D_" stands for (section 22.9.2.19), or NONE. */
static int escape_at(const char *text, size_t length) {
    char digits[5] = "";
    if (length < ESCAPE_LENGTH || text[0] != '_' || text[1] != 'x' || text[6] != '_')
        return NONE;
    memcpy(digits, text + 2, 4);
    if (strspn(digits, "0123456789ABCDEFabcdef") < 4)
        return NONE;
    int code = (int)strtol(digits, NULL, 16);
    return code >= 0xD800 && code <= 0xDFFF ? NONE : code;
}

static void add_utf8(Buffer *line, int code) {
    char bytes[] = {(char)(0xE0 | code >> 12), (char)(0x80 | (code >> 6 & 0x3F)),
                    (char)(0x80 | (code & 0x3F))};
    bool is_short = code < 0x800;
    bytes[1] = (char)(bytes[1] | (is_short ? 0xC0 : 0));
    buffer_append(line, bytes + is_short, sizeof bytes - is_short);
}

/* A line break becomes one space, because lines are to be the sheet's rows. */
void spell_text(Buffer *line, const char *text, size_t length) {
    buffer_append(line, "\"", 1);
    bool after_return = false;
    for (size_t i = 0; i < length;) {
        int escaped = escape_at(text + i, length - i);
        int code = escaped == NONE ? (uint8_t)text[i] : escaped;
        i += escaped == NONE ? 1 : ESCAPE_LENGTH;
        if (escaped >= 0x80)
            add_utf8(line, escaped);
        else if (code == '"')
            buffer_append(line, "\"\"", 2);
        else if (code != '\n' || !after_return)
            buffer_append(line, &(char){(char)(code < ' ' && code != '\t' ? ' ' : code)}, 1);
        after_return = code == '\r';
    }
    buffer_append(line, "\"", 1);
}

/* Excel keeps times to the millisecond. A serial under one day is a time of day alone. */
static void add_time(Buffer *line, const Workbook *workbook, Shown shown, double serial) {
    enum { DATE_LENGTH = 10 };
    double epoch = workbook->from_1904 ? EPOCH_1904 : EPOCH_1900;
    char text[TIME_TEXT_SIZE];
    time_format(round((serial - epoch) * SECONDS_PER_DAY * 1000) / 1000, text);
    if (serial < 1)
        text_put(line, text + DATE_LENGTH + 1);
    else if (shown == SHOWN_DATE && serial == floor(serial))
        buffer_append(line, text, DATE_LENGTH);
    else
        text_put(line, text);
}

/* Beside text with decimal commas, 1.234 could be a thousand and more, but 1.2340 cannot. */
static void add_digits(Buffer *line, const Workbook *workbook, const char *text, size_t length,
                       const char *unit) {
    const char *point = memchr(text, '.', length), *end = text + length,
               *rest = point ? point + 1 : end;
    while (rest < end && is_digit(*rest))
        rest++;
    const char *quote = workbook->decimal_comma ? "\"" : "";
    text_put(line, quote);
    buffer_append(line, text, (size_t)(rest - text));
    if (point && workbook->decimal_comma && !line->failed)
        ((char *)line->data)[line->size - (size_t)(rest - point)] = ',';
    text_put(line, point && rest - point == 4 ? "0" : "");
    buffer_append(line, rest, (size_t)(end - rest));
    text_put(line, unit);
    text_put(line, quote);
}

void spell_number(Buffer *line, const Workbook *workbook, Shown shown, const char *text,
                  size_t length) {
    double number = 0;
    char seconds[NUMBER_TEXT_SIZE];
    if (!number_parse(text, length, '.', &number)) {
        spell_text(line, text, length);
    } else if (shown == SHOWN_DURATION && fabs(number) <= LAST_SERIAL) {
        int size = number_format(round(number * SECONDS_PER_DAY * 1000) / 1000, 15, seconds);
        add_digits(line, workbook, seconds, (size_t)size, " s");
    } else if (shown != SHOWN_NUMBER && number >= 0 && number <= LAST_SERIAL) {
        add_time(line, workbook, shown, number);
    } else {
        add_digits(line, workbook, text, length, "");
    }
}
