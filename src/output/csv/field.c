#include "output/csv/field.h"

#include <string.h>

#include "base/number.h"
#include "base/text.h"

/* Dashes alone are no formula. */
static bool starts_formula(const char *text) {
    text += strspn(text, " \"");
    return *text && strchr("=+-@", *text) && text[strspn(text, "-")] != '\0';
}

/* Most fields are times, and need nothing done to them. */
static bool is_plain(const char *text) {
    for (const char *c = text; *c; c++)
        if (*c < ' ' || *c > '~' || *c == '"' || *c == ',' || *c == ';')
            return false;
    return !starts_formula(text);
}

char *put_csv_word(char *field, const char *word) {
    while (*word)
        *field++ = *word++;
    return field;
}

char *put_csv_field(char *field, const char *text) {
    size_t length = strlen(text);
    double number = 0;
    if (is_plain(text) || number_parse(text, length, '.', &number))
        return put_csv_word(field, text);

    /* The clean copy lies at the end of the room, where the field cannot catch up with it. */
    char *clean = memcpy(field + length + 3, text, length + 1);
    text_make_printable(clean);
    *field++ = '"';
    if (starts_formula(clean))
        *field++ = '\'';
    while (*clean) {
        char c = *clean++;
        *field++ = c;
        /* Where lists are separated by semicolons, a spreadsheet starts a new cell at one. */
        if (c == '"' || (c == ';' && starts_formula(clean)))
            *field++ = c == '"' ? '"' : '\'';
    }
    *field++ = '"';
    return field;
}
