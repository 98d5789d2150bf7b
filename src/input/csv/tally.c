#include "input/csv/tally.h"

#include <stdio.h>

static void keep_text(Text text, char kept[TALLY_TEXT_SIZE]) {
    snprintf(kept, TALLY_TEXT_SIZE, "%.*s", (int)text.length, text.at);
}

static bool add_number(Tally *tally, Text cell, int64_t line) {
    bool has_point = memchr(cell.at, '.', cell.length);
    bool has_comma = memchr(cell.at, ',', cell.length);
    double value = 0, other = 0;
    bool by_point = cell_number(cell, (NumberStyle){.decimal = '.', .strict = true}, &value);
    /* Once a column is known to have decimal points, a second reading would add nothing. */
    bool by_comma = (has_comma || (has_point && !(by_point && tally->points))) &&
                    cell_number(cell, (NumberStyle){.decimal = ',', .strict = true}, &other);
    if (!by_point && !by_comma)
        return false;
    if (by_point != by_comma) {
        tally->points += by_point && (has_point || has_comma);
        tally->commas += by_comma;
    } else if (has_point) {
        tally->unsure_points++;
    } else if (!tally->unsure_commas++) {
        keep_text(cell, tally->unsure);
        tally->unsure_line = line;
    }
    value = by_point ? value : other;
    if (!tally->numbers++)
        tally->least = tally->most = tally->last = value;
    tally->least = MIN(tally->least, value);
    tally->most = MAX(tally->most, value);
    tally->rises += value > tally->last;
    tally->falls += value < tally->last;
    tally->last = value;
    tally->sum += value;
    return true;
}

static bool add_number_with_unit(Tally *tally, Text cell, int64_t line) {
    Text number, unit;
    if (!cell_split_unit(cell, &number, &unit) ||
        (tally->with_unit && !text_equals(unit, text_of(tally->unit))) ||
        !add_number(tally, number, line))
        return false;
    if (!tally->with_unit++)
        keep_text(unit, tally->unit);
    return true;
}

bool tally_add(Tally *tally, Text cell, int64_t line) {
    if (!cell.length || add_number(tally, cell, line))
        return true;
    /* Only a text that is not status gets into the dictionary, so a second one needs no test. */
    bool known = tally->names && dictionary_find(tally->names, cell.at, cell.length) != NONE;
    if (!known && (add_number_with_unit(tally, cell, line) || cell_is_status(cell)))
        return true;
    tally->texts++;
    time_survey_add(&tally->times, cell.at, cell.length);
    tally->midnights += cell.length > 8 && memcmp(text_end(cell) - 8, "00:00:00", 8) == 0;
    if (!tally->names)
        tally->names = dictionary_new();
    int code = 0;
    return known || (tally->names && dictionary_add(tally->names, cell.at, cell.length, &code));
}
