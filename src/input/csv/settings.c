#include "input/csv/settings.h"

#include "base/ascii.h"

enum { FEWEST_RISES = 4, CHECKED_ROWS = 12, COMPARED_CELLS = 32 };

static const char TIME_KEYS[] = "time date datetime timestamp zeit datum";
static const char NAME_KEYS[] = "name names tag tagname signal label title";
static const char UNIT_KEYS[] = "unit units einheit";
static const char FACT_KEYS[] = "comment description type mode range scaling scale input format "
                                "unit units einheit address symbol filter";

typedef struct {
    const Head *head;
    const bool *valued;
    int width;
} Table;

static bool has_key(const HeadLine *line) {
    Text key = head_cell(line, 0);
    return key.length && !line->is_value[0] && !is_digit(key.at[0]) &&
           (key.at[0] == '#' || !cell_is_status(key));
}

static int count_values(const HeadLine *line) {
    int values = 0;
    for (int j = 0; j < line->count; j++)
        values += line->is_value[j];
    return values;
}

typedef enum { AXIS_NONE, AXIS_SHORT, AXIS_RISING, AXIS_TIMES } Axis;

/* Whether the first column, from this line on, is times or rising numbers. */
static Axis axis_from(const Head *head, int first) {
    int count = 0, end = MIN(first + CHECKED_ROWS, head->count);
    double last = 0, value = 0;
    for (int i = first; i < end && head->lines[i].count == head->fields; i++) {
        Text cell = head_cell(&head->lines[i], 0);
        if (cell_is_time(cell))
            return AXIS_TIMES;
        if (!cell_number(cell, (NumberStyle){.decimal = '.', .other = OTHER_MARK_DECIMAL},
                         &value) ||
            (count++ && value <= last))
            return AXIS_NONE;
        last = value;
    }
    return count > FEWEST_RISES ? AXIS_RISING : count ? AXIS_SHORT : AXIS_NONE;
}

static bool lacks_first_cell(const HeadLine *line) {
    return !head_cell(line, 0).length && count_values(line);
}

/* A line such as ",200,60" above the first time is a setting, unless rows lack their times too. */
static bool has_keyless_settings(const Head *head, int axis) {
    for (int i = axis; i < head->count; i++)
        if (lacks_first_cell(&head->lines[i]))
            return false;
    return axis > 0 && lacks_first_cell(&head->lines[axis - 1]);
}

/* Names differ from one another, while a setting is mostly the same for each channel. */
static bool could_be_names(const Table *table, const HeadLine *line) {
    int cells = MIN(line->count, COMPARED_CELLS), distinct = 0, repeats = 0, values = 0;
    if (2 * line->filled <= table->width || line->reach > table->head->fields)
        return false;
    for (int j = 1; j < cells; j++) {
        Text cell = head_cell(line, j);
        int twin = 0;
        while (!text_equals(cell, head_cell(line, twin)))
            twin++;
        values += line->is_value[j];
        distinct += twin == j && cell.length && !line->is_value[j];
        repeats += twin > 0 && twin < j && cell.length;
    }
    return distinct > repeats + values && !line->is_value[0] && !head_line_is_units(line);
}

typedef enum { CLAIM_NONE, CLAIM_WEAK, CLAIM_NAME_KEY, CLAIM_ABOVE_DATA, CLAIM_TIME_KEY } Claim;

/* How strongly a line claims to be the names. Only labels may come between `below_settings` and
 * the data. */
static Claim claim_of(const Table *table, const HeadLine *line, bool below_settings) {
    if (!could_be_names(table, line))
        return CLAIM_NONE;
    Text key = head_cell(line, 0);
    bool fits = line->reach == table->width;
    if (fits && line->filled == table->width && !count_values(line) &&
        name_has_word(key, TIME_KEYS))
        return CLAIM_TIME_KEY;
    if (fits && name_has_word(key, NAME_KEYS))
        return CLAIM_NAME_KEY;
    return fits && below_settings && !name_has_word(key, FACT_KEYS) ? CLAIM_ABOVE_DATA : CLAIM_WEAK;
}

/* A line that the rules for plain labels would take for a row, whether whole or short. */
static bool is_setting(const Table *table, const HeadLine *line) {
    int values = 0;
    for (int j = 1; j < MIN(line->count, table->head->fields); j++)
        values += line->is_value[j] && table->valued[j];
    return has_key(line) && (2 * line->filled < table->width || line->count < 2 ||
                             (values && 2 * values >= line->filled / 2));
}

/* Among equal claims a file's title comes before its channels' names, and names before other
 * labels. */
static int choose_names(const Table *table, int last_setting, int data, Claim *best) {
    int names = NONE;
    for (int i = 0; i < data; i++) {
        const HeadLine *line = &table->head->lines[i];
        Claim claim = claim_of(table, line, i > last_setting);
        bool displaces =
            claim == *best && names != NONE &&
            (claim == CLAIM_TIME_KEY ? names < last_setting && i > last_setting
             : claim == CLAIM_NAME_KEY
                 ? text_equals(head_cell(line, 0), head_cell(&table->head->lines[names], 0))
                 : line->filled > table->head->lines[names].filled);
        if (claim > *best || displaces) {
            names = i;
            *best = claim;
        }
    }
    return names;
}

static int find_units(const Head *head, int names, int data) {
    for (int i = names + 1; i < data; i++)
        if (text_is_one_of(head_cell(&head->lines[i], 0), UNIT_KEYS))
            return i;
    return names + 1 < data && head_line_is_units(&head->lines[names + 1]) ? names + 1 : NONE;
}

static bool has_fact_key(const Head *head, int end) {
    for (int i = 1; i < end; i++)
        if (name_has_word(head_cell(&head->lines[i], 0), FACT_KEYS))
            return true;
    return false;
}

bool settings_find(const Head *head, const bool *valued, int width, Header *header) {
    Table table = {head, valued, width};
    int first = 0, data = 0, last_setting = NONE;
    for (; first < head->count; first++) {
        const HeadLine *line = &head->lines[first];
        if (line->count == head->fields && line->is_value[0])
            break;
        if (has_key(line) || !count_values(line))
            data = first + 1;
        if (is_setting(&table, line))
            last_setting = first;
    }
    Axis axis = valued[0] ? axis_from(head, first) : AXIS_NONE;
    bool keyless =
        (last_setting != NONE || axis == AXIS_TIMES) && has_keyless_settings(head, first);
    if (keyless) {
        data = first;
        last_setting = first - 1;
    }
    if (last_setting == NONE || axis == AXIS_NONE)
        return false;
    Claim claim = CLAIM_NONE;
    int names = choose_names(&table, last_setting, data, &claim);
    /* A few rising numbers could be the names of rows, so the words must bear the rest out. */
    if (axis == AXIS_SHORT && claim != CLAIM_TIME_KEY && !has_fact_key(head, data))
        return false;
    /* Titles above the names need none of this, unless they fill the table's width. */
    if (names == NONE || (names > last_setting && head->lines[last_setting].filled < width) ||
        (names < last_setting && claim == CLAIM_WEAK && head->lines[names].count < width))
        return false;
    header->names = names;
    header->units = find_units(head, names, data);
    header->data = data;
    header->keyless_settings = keyless;
    header->names_have_key = claim == CLAIM_NAME_KEY;
    return true;
}
