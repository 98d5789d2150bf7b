#include "input/memory/cells.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "input/columns.h"

enum { RECENT_NAMES = 16 };

void cell_rules_take_options(CellRules *rules, const Options *options, Arena *arena) {
    int count = options->missing.count;
    rules->decimal = (char)(options->decimal ? options->decimal : '.');
    rules->missing = (TextList){NEW(arena, const char *, count), count};
    rules->codes = NEW(arena, double, count);
    for (int k = 0; !arena->failed && k < count; k++) {
        const char *text = options->missing.items[k];
        rules->missing.items[k] = arena_text(arena, text, strlen(text));
        rules->code_count +=
            number_parse(text, strlen(text), '.', &rules->codes[rules->code_count]);
    }
}

static bool is_blank(const CellRules *rules, CellText cell) {
    for (int k = 0; k < rules->missing.count; k++)
        if (strlen(rules->missing.items[k]) == cell.length &&
            memcmp(rules->missing.items[k], cell.text, cell.length) == 0)
            return true;
    return cell.length == 0;
}

bool cells_decide(const CellRules *rules, const CellText *sample, int count, bool factor,
                  DateOrder order, ColumnKind *kind, TimeStyle *style, Error *error) {
    Dictionary *names = dictionary_new();
    TimeSurvey survey = {0};
    int64_t cells = 0, numbers = 0;
    bool ok = names != NULL;
    for (int k = 0, code = 0; ok && k < count; k++) {
        double number = 0;
        if (is_blank(rules, sample[k]))
            continue;
        cells++;
        if (number_parse(sample[k].text, sample[k].length, rules->decimal, &number))
            numbers++;
        else
            time_survey_add(&survey, sample[k].text, sample[k].length);
        ok = dictionary_add(names, sample[k].text, sample[k].length, &code);
    }
    *style = time_survey_style(&survey, order);
    *kind = ok ? columns_kind_of_text(cells, dictionary_size(names)) : KIND_TEXT;
    if (2 * style->count > cells)
        *kind = KIND_TIME;
    else
        *style = (TimeStyle){0};
    if (2 * numbers > cells && !(factor && *kind == KIND_CATEGORY))
        *kind = KIND_NUMBER;
    dictionary_free(names);
    return ok || FAIL_MEMORY(error);
}

/* The dictionary has a lock, so a run of cells remembers the names that it has just met. */
static bool convert_categories(const CellRules *rules, Dictionary *categories, const Array *array,
                               int64_t first, int count, double *cells) {
    struct {
        CellText cell;
        int code;
    } recent[RECENT_NAMES] = {0};
    for (int i = 0; i < count; i++) {
        CellText cell;
        cell.text = array_text(array, first + i, &cell.length);
        cells[i] = NAN;
        if (is_blank(rules, cell))
            continue;
        size_t slot = (cell.length + (unsigned char)cell.text[0] +
                       (size_t)3 * (unsigned char)cell.text[cell.length - 1]) %
                      RECENT_NAMES;
        bool known = recent[slot].cell.length == cell.length &&
                     memcmp(recent[slot].cell.text, cell.text, cell.length) == 0;
        if (!known && !dictionary_add(categories, cell.text, cell.length, &recent[slot].code))
            return false;
        recent[slot].cell = cell;
        cells[i] = recent[slot].code;
    }
    return true;
}

static bool parse_cell(const CellRules *rules, int column, CellText cell, double *value) {
    const TimeStyle *style = &rules->styles[column];
    int offset = rules->schema->utc_offset;
    if (style->shape == TIMES_NONE)
        return number_parse(cell.text, cell.length, rules->decimal, value);
    if (style->shape == TIMES_CLOCK)
        return time_parse_clock(cell.text, cell.length, offset, value);
    return time_parse(cell.text, cell.length, style->order, offset, value);
}

static void convert_texts(const CellRules *rules, int column, const Array *array, int64_t first,
                          int count, double *cells, ReadNotes *notes) {
    for (int i = 0; i < count; i++) {
        CellText cell;
        cell.text = array_text(array, first + i, &cell.length);
        bool blank = is_blank(rules, cell);
        if (!blank && parse_cell(rules, column, cell, &cells[i]))
            continue;
        cells[i] = NAN;
        if (!blank && notes)
            notes_add_status(notes, column, cell.text, cell.length);
    }
}

bool cells_convert(const CellRules *rules, int column, const Array *array, int64_t first, int count,
                   double *cells, ReadNotes *notes, Error *error) {
    const Column *about = &rules->schema->columns[column];
    if (about->kind == KIND_CATEGORY)
        return convert_categories(rules, about->categories, array, first, count, cells) ||
               FAIL_MEMORY(error);
    if (about->kind == KIND_TEXT) {
        array_numbers(&(Array){.type = CELLS_NONE}, first, count, cells);
    } else if (array_holds_text(array)) {
        convert_texts(rules, column, array, first, count, cells, notes);
    } else {
        array_numbers(array, first, count, cells);
        for (int i = 0; rules->styles[column].zoned && i < count; i++)
            cells[i] += rules->schema->utc_offset;
    }
    for (int k = 0; about->kind == KIND_NUMBER && k < rules->code_count; k++)
        for (int i = 0; i < count; i++)
            cells[i] = cells[i] == rules->codes[k] ? NAN : cells[i];
    return true;
}
