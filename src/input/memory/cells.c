#include "input/memory/cells.h"

#include <math.h>

#include "input/memory/decimals.h"
#include "table/switch_word.h"
#include "table/time_text.h"

enum { RECENT_NAMES = 16 };

Text cells_text(const Array *array, int64_t index) {
    Text cell;
    cell.at = array_text(array, index, &cell.length);
    return text_trim(cell);
}

/* The dictionary has a lock, so a run of cells remembers the names that it has just met. */
static bool convert_categories(const Format *format, const Column *column, const Array *array,
                               int64_t first, int count, double *cells, Error *error) {
    struct {
        Text name;
        int code;
    } recent[RECENT_NAMES] = {0};
    for (int i = 0; i < count; i++) {
        char digits[ARRAY_DIGITS];
        bool is_text = array_holds_text(array);
        Text cell = is_text ? cells_text(array, first + i)
                            : text_of(array_digits(array, first + i, digits));
        cells[i] = NAN;
        if (!cell.length || format_is_missing(format, cell))
            continue;
        size_t slot = (cell.length + (unsigned char)cell.at[0] +
                       (size_t)3 * (unsigned char)text_end(cell)[-1]) %
                      RECENT_NAMES;
        if (!text_equals(cell, recent[slot].name) &&
            !dictionary_add(column->categories, cell.at, cell.length, &recent[slot].code))
            return FAIL_MEMORY(error);
        if (recent[slot].code >= most_categories(column))
            return FAIL(error, ASTRAY_BAD_INPUT,
                        "'%s' has over %d categories; `ignore` leaves it out", column->name,
                        most_categories(column));
        recent[slot].name =
            is_text ? cell : text_of(dictionary_name(column->categories, recent[slot].code));
        cells[i] = recent[slot].code;
    }
    return true;
}

static void convert_texts(const Format *format, int column, const Array *array, int64_t first,
                          int count, double *cells, ReadNotes *notes) {
    CellRule rule = format->rules[column];
    rule.clock_column = NONE;
    bool is_number = format->schema.columns[column].kind == KIND_NUMBER || rule.time == TIME_COUNT;
    for (int i = 0; i < count; i++) {
        Text cell = cells_text(array, first + i);
        if (!format_is_missing(format, cell) &&
            (is_number
                 ? rule_read_number(&rule, cell, &cells[i])
                 : rule_read_time(&rule, cell, text_of(""), format->schema.utc_offset, &cells[i])))
            continue;
        cells[i] = switch_word_mark(cell.at, cell.length);
        if (cell.length && notes)
            notes_add_status(notes, column, cell.at, cell.length);
    }
}

/* A code may have more digits than a float, as 99999999 and netCDF's fill value do. */
static double code_as_stored(double code, const Array *values) {
    if (values->type != CELLS_FLOAT || values->size != sizeof(float))
        return code;
    float stored = (float)code;
    decimals_of_floats((const char *)&stored, 0, 1, &code);
    return code;
}

static void blank_codes(const Format *format, const Array *array, int count, double *cells) {
    for (int k = 0; k < format->missing_number_count; k++) {
        double code = code_as_stored(format->missing_numbers[k], array_values(array));
        for (int i = 0; i < count; i++)
            cells[i] = cells[i] == code ? NAN : cells[i];
    }
}

bool cells_convert(const Format *format, int column, const Array *array, int64_t first, int count,
                   double *cells, ReadNotes *notes, Error *error) {
    const Column *about = &format->schema.columns[column];
    const CellRule *rule = &format->rules[column];
    int offset = format->schema.utc_offset;
    if (about->kind == KIND_CATEGORY)
        return convert_categories(format, about, array, first, count, cells, error);
    static const Array unread = {.type = CELLS_NONE};
    if (about->kind == KIND_TEXT)
        array = &unread;
    if (array_holds_text(array))
        convert_texts(format, column, array, first, count, cells, notes);
    else
        array_numbers(array, first, count, cells);
    blank_codes(format, array, count, cells);
    for (int i = 0; rule->time == TIME_COUNT && i < count; i++)
        cells[i] = rule_count_seconds(rule, cells[i], offset);
    bool in_utc = array_values(array)->in_utc;
    for (int i = 0; in_utc && i < count; i++)
        cells[i] += offset;
    return true;
}

void cells_add_clocks(const Format *format, const Array *array, int64_t first, int count,
                      double *dates) {
    for (int i = 0; i < count; i++) {
        double clock = NAN;
        if (array_holds_text(array)) {
            Text cell = cells_text(array, first + i);
            time_parse_clock(cell.at, cell.length, format->schema.utc_offset, &clock);
        } else {
            array_numbers(array, first + i, 1, &clock);
        }
        dates[i] += clock;
    }
}

void cells_add_milliseconds(const CellRule *rule, const Array *array, int64_t first, int count,
                            double *times) {
    for (int i = 0; i < count; i++) {
        double value = NAN;
        if (!array_holds_text(array))
            array_numbers(array, first + i, 1, &value);
        else if (!cell_number(cells_text(array, first + i), rule->number, &value))
            continue;
        times[i] += rule_milliseconds(value) / 1e3;
    }
}
