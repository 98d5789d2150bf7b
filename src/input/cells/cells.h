/* The text of one cell: its wrapping, and what it spells. */
#pragma once

#include <string.h>

#include "base/arena.h"

typedef struct {
    const char *at;
    size_t length;
} Text;

static inline Text text_between(const char *start, const char *end) {
    return (Text){start, (size_t)(end - start)};
}

static inline Text text_of(const char *string) {
    return (Text){string, strlen(string)};
}

static inline const char *text_end(Text text) {
    return text.at + text.length;
}

static inline bool text_equals(Text a, Text b) {
    return a.length == b.length && memcmp(a.at, b.at, a.length) == 0;
}

/* The bytes of the space, tab, NUL, no-break space or byte-order mark at `at`; or 0. */
size_t padding_at(const char *at, const char *end);
Text text_trim(Text text);

/* A field without its padding and its outer quotes. Quotes within it stay doubled. */
Text cell_unwrap(Text field);
/* A field's content as a string, with doubled quotes made single. `out` has room for the field. */
size_t cell_copy(Text field, char *out);

/* What a lone point or comma before three digits means, if it is not the decimal mark. */
typedef enum { OTHER_MARK_GROUPS, OTHER_MARK_DECIMAL, OTHER_MARK_UNKNOWN } OtherMark;

typedef struct {
    char decimal;
    OtherMark other;
    bool strict; /* the other mark is never a decimal one, even in 12,5 */
} NumberStyle;

/* Reads a number as people write them: 1,234.5 and 1 234,5, a typographic minus, (12) and 12-. */
bool cell_number(Text cell, NumberStyle style, double *value);

/* Splits "12.5 kg", "45%" or "$12". False unless one part is a unit and the other has a digit. */
bool cell_split_unit(Text cell, Text *number, Text *unit);

/* Takes the sign off ">120" or "<0.5", which is a reading at the end of its range. */
bool cell_split_bound(Text cell, Text *number);

/* A date or a time of day, in any style. */
bool cell_is_time(Text cell);
/* That, a duration, or a number in any style. */
bool cell_is_value(Text cell);
/* Nothing, or the way that statistics programs write it. */
bool cell_is_empty(Text cell);
/* What loggers and spreadsheets write in place of a reading. */
bool cell_is_status(Text cell);
bool cell_is_unit(Text cell);
/* The label of a specification or control limit. */
bool cell_is_limit(Text cell);
/* The label of a row that describes others: "Total", "Mean", "USL", "Rows exported:". */
bool cell_is_total(Text cell);
/* Whether the text is one of the space-separated lower-case words. */
bool text_is_one_of(Text word, const char *words);
/* Whether a column's name has one of the space-separated lower-case words in it. */
bool name_has_word(Text name, const char *words);
