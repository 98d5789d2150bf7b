#include "input/cells/cells.h"

#include "base/ascii.h"
#include "base/number.h"
#include "input/cells/units.h"
#include "table/duration.h"
#include "table/time_text.h"

enum { LONGEST_NUMBER = 64, LONGEST_UNIT = 16 };

static bool take_prefix(Text *text, const char *prefix) {
    size_t length = strlen(prefix);
    if (text->length < length || memcmp(text->at, prefix, length) != 0)
        return false;
    *text = (Text){text->at + length, text->length - length};
    return true;
}

static bool take_suffix(Text *text, const char *suffix) {
    size_t length = strlen(suffix);
    if (text->length < length || memcmp(text_end(*text) - length, suffix, length) != 0)
        return false;
    text->length -= length;
    return true;
}

/* ---- Wrapping ---- */

size_t padding_at(const char *at, const char *end) {
    Text text = text_between(at, end);
    if (!text.length || (signed char)*at > ' ')
        return 0;
    if (*at == ' ' || *at == '\t' || *at == '\0')
        return 1;
    bool found = take_prefix(&text, "\xC2\xA0") || take_prefix(&text, "\xEF\xBB\xBF");
    return found ? (size_t)(text.at - at) : 0;
}

Text text_trim(Text text) {
    for (size_t size = 0; (size = padding_at(text.at, text_end(text)));)
        text = (Text){text.at + size, text.length - size};
    for (size_t size = 1; size <= MIN(text.length, 3) && (signed char)text_end(text)[-1] <= ' ';) {
        if (padding_at(text_end(text) - size, text_end(text)) == size) {
            text.length -= size;
            size = 1;
        } else {
            size++;
        }
    }
    return text;
}

static bool is_quoted(Text text) {
    return text.length >= 2 && text.at[0] == '"' && text_end(text)[-1] == '"';
}

Text cell_unwrap(Text field) {
    if (field.length && (signed char)field.at[0] > '"' && (signed char)text_end(field)[-1] > ' ')
        return field;
    Text text = text_trim(field);
    return is_quoted(text) ? text_trim((Text){text.at + 1, text.length - 2}) : text;
}

size_t cell_copy(Text field, char *out) {
    bool quoted = is_quoted(text_trim(field));
    Text cell = cell_unwrap(field);
    size_t length = 0;
    for (size_t i = 0; i < cell.length; i++) {
        if (cell.at[i])
            out[length++] = cell.at[i];
        i += quoted && cell.at[i] == '"' && i + 1 < cell.length && cell.at[i + 1] == '"';
    }
    out[length] = '\0';
    return length;
}

/* ---- Numbers ---- */

static bool take_minus(Text *text) {
    if (text->length > 2 && text->at[0] == '(' && take_suffix(text, ")"))
        return take_prefix(text, "(");
    if (take_prefix(text, "+"))
        return false;
    return take_prefix(text, "-") || take_prefix(text, "\xE2\x88\x92") || take_suffix(text, "-");
}

static bool take_group_mark(Text *text, char other) {
    return take_prefix(text, (char[]){other, '\0'}) || take_prefix(text, " ") ||
           take_prefix(text, "'") || take_prefix(text, "\xC2\xA0") ||
           take_prefix(text, "\xE2\x80\xAF") || take_prefix(text, "\xE2\x80\x99");
}

static size_t move_digits(Text *text, char *out, size_t *length) {
    size_t count = 0;
    for (; text->length && is_digit(*text->at); text->length--, count++)
        out[(*length)++] = *text->at++;
    return count;
}

static char other_mark(char decimal) {
    return decimal == '.' ? ',' : '.';
}

/* An unsigned number whose whole part may be in groups of three. */
static bool parse_grouped(Text text, char decimal, double *value) {
    char plain[LONGEST_NUMBER];
    size_t length = 0, lead = move_digits(&text, plain, &length);
    while (take_group_mark(&text, other_mark(decimal)))
        if (lead < 1 || lead > 3 || plain[0] == '0' || move_digits(&text, plain, &length) != 3)
            return false;
    memcpy(plain + length, text.at, text.length);
    return number_parse(plain, length + text.length, decimal, value);
}

/* East Asian keyboards type digits and signs in their full-width forms, from U+FF01 on. */
static Text narrow(Text text, char out[LONGEST_NUMBER]) {
    size_t length = 0;
    for (Text rest = text; rest.length; rest.at++, rest.length--) {
        bool wide = rest.length > 2 && take_prefix(&rest, "\xEF\xBC");
        if (length == LONGEST_NUMBER)
            return text;
        out[length++] = (char)(wide ? (uint8_t)*rest.at - 0x81 + '!' : *rest.at);
    }
    return (Text){out, length};
}

bool cell_number(Text cell, NumberStyle style, double *value) {
    if (number_parse(cell.at, cell.length, style.decimal, value))
        return true;
    char narrowed[LONGEST_NUMBER];
    if (memchr(cell.at, '\xEF', cell.length))
        cell = narrow(cell, narrowed);
    bool negative = take_minus(&cell);
    if (!cell.length || cell.length > LONGEST_NUMBER || !is_digit(cell.at[0]))
        return false;
    double other = 0;
    bool as_given = parse_grouped(cell, style.decimal, value);
    bool as_other = !style.strict && parse_grouped(cell, other_mark(style.decimal), &other);
    if (as_given && as_other && other != *value && !memchr(cell.at, style.decimal, cell.length)) {
        if (style.other == OTHER_MARK_UNKNOWN)
            return false;
        as_given = style.other == OTHER_MARK_GROUPS;
    }
    if (!as_given)
        *value = other;
    if (negative)
        *value = -*value;
    return as_given || as_other;
}

bool cell_split_unit(Text cell, Text *number, Text *unit) {
    *number = cell;
    if (take_prefix(number, "$") || take_prefix(number, "€") || take_prefix(number, "£")) {
        *unit = text_between(cell.at, number->at);
        *number = text_trim(*number);
        return number->length > 0;
    }
    const char *at = cell.at, *last_digit = NULL;
    for (; at < text_end(cell) && *at && strchr("0123456789+-., ", *at); at++)
        last_digit = is_digit(*at) ? at : last_digit;
    if (!last_digit)
        return false;
    *number = text_between(cell.at, last_digit + 1);
    *unit = text_trim(text_between(last_digit + 1, text_end(cell)));
    /* 3A and 12V could as well be the names of recipes. */
    bool attached_letter = unit->length == 1 && unit->at == last_digit + 1 && is_letter(*unit->at);
    return !attached_letter && (cell_is_unit(*unit) || unit_is_scalable(*unit));
}

bool cell_split_bound(Text cell, Text *number) {
    if (!take_prefix(&cell, ">") && !take_prefix(&cell, "<") && !take_prefix(&cell, "≥") &&
        !take_prefix(&cell, "≤"))
        return false;
    take_prefix(&cell, "=");
    *number = text_trim(cell);
    return true;
}

bool cell_is_time(Text cell) {
    double seconds = 0;
    return time_parse(cell.at, cell.length, DATES_DMY, 0, &seconds) ||
           time_parse(cell.at, cell.length, DATES_MDY, 0, &seconds) ||
           time_parse_clock(cell.at, cell.length, 0, &seconds);
}

bool cell_is_value(Text cell) {
    double value = 0;
    if (cell_number(cell, (NumberStyle){.decimal = '.'}, &value))
        return true;
    Text number, unit;
    if (cell_split_unit(cell, &number, &unit) && !text_equals(number, text_of("1")))
        return cell_number(number, (NumberStyle){.decimal = '.'}, &value);
    return cell_is_time(cell) || duration_parse(cell.at, cell.length, &value);
}

/* ---- Words ---- */

bool text_is_one_of(Text word, const char *words) {
    while (*words) {
        size_t length = strcspn(words, " "), same = 0;
        while (same < MIN(length, word.length) && lower_case(word.at[same]) == words[same])
            same++;
        if (same == length && same == word.length)
            return true;
        words += length + (words[length] == ' ');
    }
    return false;
}

/* Takes the next run of letters, which also ends where a capital follows a small letter. */
static bool take_word(Text *text, Text *word) {
    const char *at = text->at, *end = text_end(*text);
    while (at < end && !is_letter(*at))
        at++;
    const char *start = at;
    while (at < end && is_letter(*at) && !(at > start && at[-1] >= 'a' && *at < 'a'))
        at++;
    *word = text_between(start, at);
    *text = text_between(at, end);
    return word->length > 0;
}

bool name_has_word(Text name, const char *words) {
    for (Text word; take_word(&name, &word);)
        if (text_is_one_of(word, words))
            return true;
    return false;
}

bool cell_is_empty(Text cell) {
    return !cell.length || (cell.length <= 3 && text_is_one_of(cell, "na nan"));
}

bool cell_is_status(Text cell) {
    size_t marks = 0;
    while (marks < cell.length && cell.at[marks] && strchr("-?*._", cell.at[marks]))
        marks++;
    return marks == cell.length ||
           (cell.at[0] == '#' && !(cell.length > 1 && is_digit(cell.at[1]))) ||
           text_is_one_of(cell, "na n/a n.a. nan -nan none \\n ∞ -∞") ||
           text_equals(cell, text_of("No Data")) ||
           name_has_word(cell,
                         "bad err error fail failed inf infinity ind invalid missing nan "
                         "null offline overflow overrange qnan shutdown snan timeout undefined "
                         "underrange");
}

bool cell_is_unit(Text cell) {
    static const char symbols[] =
        "a amp amps atm bar bara barg c cm count counts cp d db deg degc degf degrees eur f ft g "
        "gal gpm h hpa hr hrs hz in j k kg khz kj km kn kpa kv kva kvar kw kwh l lb lbs lpm lux m "
        "ma mbar mg min ml mm mmhg mol mpa mph ms mv mw mwh n nm ns ntu ohm pa pct percent ph ppb "
        "ppm psi psia psig rad rh rpm s sccm sec seconds slm t um us usd v va var volt volts w wh";
    if (!cell.length || cell.length > LONGEST_UNIT)
        return false;
    if (strchr("[(%", cell.at[0]) || text_is_one_of(cell, "- 1 $ € £ ‰ Ω ℃") ||
        take_prefix(&cell, "°") || take_prefix(&cell, "µ") || take_prefix(&cell, "μ"))
        return true;
    /* Symbols joined into a product or a ratio, such as m3/h; but not a name such as T1. */
    bool ratio = memchr(cell.at, '/', cell.length), any = false;
    for (size_t i = 0; i < cell.length; i++)
        if (cell.at[i] == '_' || (is_digit(cell.at[i]) && !ratio))
            return text_is_one_of(cell, "m2 m3 mm2 cm2 cm3");
    if (text_is_one_of(cell, symbols))
        return true;
    for (Text word; take_word(&cell, &word); any = true)
        if (!text_is_one_of(word, symbols))
            return false;
    return any;
}

bool cell_is_limit(Text cell) {
    return text_is_one_of(cell, "usl lsl ucl lcl");
}

bool cell_is_total(Text cell) {
    if (!cell.length || !is_letter(cell.at[0]))
        return false;
    Text rest = cell, first;
    take_word(&rest, &first);
    if (text_is_one_of(first, "grand"))
        take_word(&rest, &first);
    if (take_suffix(&cell, ":") || text_is_one_of(first, "total totals subtotal"))
        return true;
    return cell_is_limit(cell) ||
           (text_is_one_of(first, "std st standard") && name_has_word(rest, "dev deviation")) ||
           text_is_one_of(
               cell, "sum average avg mean median min minimum max maximum count stdev stddev std "
                     "sd range tolerance "
                     "nominal target cp cpk summe gesamt mittelwert totaal totale somme suma");
}
