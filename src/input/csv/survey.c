#include "input/csv/survey.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "input/columns.h"
#include "input/csv/tally.h"

/* The shortest and the longest of some lengths. */
typedef struct {
    size_t least, most;
} Lengths;

struct Survey {
    Format *format;
    Tally *tallies;
    Text *fields;
    int64_t rows;
    Lengths last_cell, last_decimals;
    Arena arena;
};

Survey *survey_new(Format *format) {
    Survey *survey = calloc(1, sizeof *survey);
    if (!survey)
        return NULL;
    *survey = (Survey){format, .last_cell = {SIZE_MAX, 0}, .last_decimals = {SIZE_MAX, 0}};
    survey->tallies = NEW(&survey->arena, Tally, format->schema.width);
    survey->fields = NEW(&survey->arena, Text, format->schema.width);
    if (!survey->arena.failed)
        return survey;
    survey_free(survey);
    return NULL;
}

void survey_free(Survey *survey) {
    if (!survey)
        return;
    for (int j = 0; survey->tallies && j < survey->format->schema.width; j++)
        dictionary_free(survey->tallies[j].names);
    arena_free(&survey->arena);
    free(survey);
}

/* ---- A last row that is no data ---- */

/* The characters from the last decimal mark on. */
static size_t decimals_of(Text cell) {
    for (size_t count = 1; count <= cell.length; count++)
        if (cell.at[cell.length - count] == '.' || cell.at[cell.length - count] == ',')
            return count;
    return 0;
}

static void add_length(Lengths *lengths, size_t length) {
    *lengths = (Lengths){MIN(lengths->least, length), MAX(lengths->most, length)};
}

/* Of n + 1 whole cells, the last is the shortest by chance at most once in n + 1 times; and much
 * more rarely if all the others are equally long. */
static bool is_too_short(Lengths others, int64_t count, size_t length) {
    enum { ENOUGH_EQUAL = 8, ENOUGH = 200 };
    return length < others.least && count >= (others.least == others.most ? ENOUGH_EQUAL : ENOUGH);
}

bool survey_finds_cut(Survey *survey, Text row) {
    const Dialect *dialect = &survey->format->dialect;
    int count = 0;
    if (!record_split(dialect, row, survey->fields, &count) || count > dialect->width)
        return false;
    Text field = text_trim(survey->fields[count - 1]);
    if (field.length && field.at[0] == '"')
        return field.length == 1 || text_end(field)[-1] != '"';
    if (count < dialect->fields)
        return true;
    if (field.length > 1 && cell_is_status(field))
        return false;
    /* With its decimals all there, a number may be as short as it likes. */
    Lengths decimals = survey->last_decimals;
    if (decimals.least == decimals.most && decimals.least > 0)
        return is_too_short(decimals, survey->rows, decimals_of(field));
    return is_too_short(decimals, survey->rows, decimals_of(field)) ||
           (!decimals_of(field) && is_too_short(survey->last_cell, survey->rows, field.length));
}

bool survey_finds_sums(Survey *survey, Text row, int64_t rows) {
    enum { FEWEST_ROWS = 3, FEWEST_SUMS = 2 };
    static const double ROUNDING = 1e-3;
    int count = 0, sums = 0;
    if (survey->rows < FEWEST_ROWS ||
        !record_split(&survey->format->dialect, row, survey->fields, &count))
        return false;
    /* A mean's standard error is at most half the range over the root of the count: allow four. */
    double doubt = survey->rows < rows ? 2 * (double)rows / sqrt((double)survey->rows) : 0;
    for (int j = 0; j < survey->format->schema.width; j++) {
        const Tally *tally = &survey->tallies[j];
        Text cell = cell_unwrap(survey->fields[j]);
        NumberStyle style = {.decimal = tally->commas > tally->points ? ',' : '.'};
        double value = 0, sum = tally->sum / (double)survey->rows * (double)rows;
        if (!cell.length || !tally->numbers) {
            if (cell.length && (tally->times.with_clock || tally->times.clocks))
                return false;
            continue;
        }
        double slack = doubt * (tally->most - tally->least) + ROUNDING * fabs(sum);
        if (!cell_number(cell, style, &value) || fabs(value - sum) > slack)
            return false;
        sums += fabs(sum) - slack > 2 * MAX(fabs(tally->least), fabs(tally->most));
    }
    return sums >= FEWEST_SUMS;
}

/* ---- Adding rows ---- */

bool survey_add_cell(Survey *survey, int column, Text cell, int64_t line) {
    return format_is_missing(survey->format, cell) ||
           tally_add(&survey->tallies[column], cell, line);
}

bool survey_add(Survey *survey, Record row, Error *error) {
    const Format *format = survey->format;
    int count = 0;
    if (!text_is_valid(row.text.at, row.text.length))
        return format_fail_encoding(format, row.line, error);
    if (!record_split(&format->dialect, row.text, survey->fields, &count))
        return true;
    Text cell = {0};
    for (int j = 0; j < format->schema.width; j++) {
        cell = cell_unwrap(survey->fields[j]);
        if (!survey_add_cell(survey, j, cell, row.line))
            return FAIL_MEMORY(error);
    }
    survey->rows++;
    add_length(&survey->last_cell, cell.length);
    add_length(&survey->last_decimals, decimals_of(cell));
    return true;
}

/* ---- Kinds ---- */

/* The range of times that a count is taken for: 1989 to 2065. */
static const double EARLIEST = 6e8, LATEST = 3e9;
static const double SPREADSHEET_DAY_OF_1970 = 25569;

static bool count_is_time(const Tally *tally, double per_second, double at_1970, CellRule *rule) {
    rule->per_second = per_second;
    rule->at_1970 = at_1970;
    /* A logger whose clock is not set yet writes 0, so the last value stands for the low ones. */
    return (tally->last - at_1970) / per_second >= EARLIEST &&
           (tally->most - at_1970) / per_second <= LATEST &&
           (tally->least <= 0 || (tally->least - at_1970) / per_second >= EARLIEST);
}

/* Numbers are times if they are of the right size and something else says so too. */
static bool is_counted_time(const Format *format, const Tally *tally, int column, bool expected,
                            CellRule *rule) {
    Text name = text_of(format->schema.columns[column].name);
    bool is_date = name_has_word(name, "date datetime datum timestamp");
    bool leads = column == 0 && tally->rises > 10 * tally->falls &&
                 (!format->has_header || name.length == 1);
    if (!tally->numbers ||
        !(expected || is_date || leads || name_has_word(name, "time ts epoch unix unixtime utc")))
        return false;
    rule->time = TIME_COUNT;
    static const double per_second[] = {1, 1e3, 1e6, 1e9};
    for (int i = 0; i < COUNT_OF(per_second); i++)
        if (count_is_time(tally, per_second[i], 0, rule))
            return true;
    return is_date && count_is_time(tally, 1.0 / SECONDS_PER_DAY, SPREADSHEET_DAY_OF_1970, rule);
}

/* Text may outnumber a dead sensor's readings, but it has few kinds while they keep changing. */
static ColumnKind kind_by_content(const Tally *tally, TimeStyle times) {
    if (times.count > tally->numbers && 2 * times.count >= tally->texts)
        return KIND_TIME;
    int64_t distinct = tally->names ? dictionary_size(tally->names) : 0;
    bool varies = tally->rises + tally->falls > 2 * distinct &&
                  (tally->points || tally->commas || tally->unsure_points || tally->unsure_commas ||
                   tally->most - tally->least > 10);
    if (tally->numbers >= tally->texts || (tally->numbers && distinct == 1) ||
        (varies && distinct <= NOTED_TEXTS))
        return KIND_NUMBER;
    return columns_kind_of_text(tally->texts, distinct);
}

static TimeStyle choose_kind(Survey *survey, int j, const Options *options, const Schema *like) {
    Format *format = survey->format;
    Column *column = &format->schema.columns[j];
    CellRule *rule = &format->rules[j];
    const Tally *tally = &survey->tallies[j];
    TimeStyle times = time_survey_style(&tally->times, options->date_order);
    if (times.count > 1 && times.count == tally->midnights && times.shape != TIMES_CLOCK)
        times.shape = TIMES_DATE;
    ColumnKind own = kind_by_content(tally, times);
    int twin = like ? schema_find(like, column->name) : NONE;
    column->kind = twin == NONE ? own : like->columns[twin].kind;
    *rule = (CellRule){.order = times.count ? times.order : options->date_order,
                       .order_guessed = times.guessed,
                       .clock_column = NONE};

    bool expected =
        column->kind == KIND_TIME || (options->time && !strcmp(options->time, column->name));
    bool may_count = column->kind == KIND_TIME ? tally->numbers > times.count
                                               : column->kind == KIND_NUMBER && twin == NONE;
    if (may_count && is_counted_time(format, tally, j, expected, rule))
        column->kind = KIND_TIME;
    else
        rule->time = own == KIND_TIME && times.shape == TIMES_CLOCK ? TIME_CLOCK : TIME_DATE;

    if (column->kind == KIND_TIME)
        column->unit = ""; /* a units row often has its own label there */
    if (column->kind == KIND_NUMBER && 2 * tally->with_unit > tally->numbers) {
        rule->unit = arena_string(&format->arena, tally->unit);
        column->unit = rule->unit && !*column->unit ? rule->unit : column->unit;
    }
    return times;
}

/* ---- Times ---- */

/* A date takes its time of day from the nearest column that has one and is still free. */
static void join_clocks(Format *format, TimeStyle *styles) {
    static const int steps[] = {1, -1, 2, -2};
    for (int j = 0; j < format->schema.width; j++) {
        if (format->schema.columns[j].kind != KIND_TIME || styles[j].shape != TIMES_DATE)
            continue;
        for (int i = 0; i < COUNT_OF(steps) && format->rules[j].clock_column == NONE; i++) {
            int k = j + steps[i];
            if (k >= 0 && k < format->schema.width && format->rules[k].time == TIME_CLOCK &&
                styles[k].shape == TIMES_CLOCK) {
                format->rules[j].clock_column = k;
                styles[k].shape = TIMES_NONE;
            }
        }
    }
}

/* A column such as "Time (s)" that rises but for a rare restart, unless no other holds numbers. */
static int find_elapsed_time(const Survey *survey) {
    enum { FEWEST_RISES = 9, RISES_PER_RESTART = 100 };
    const Schema *schema = &survey->format->schema;
    int found = NONE, numeric = 0;
    for (int j = schema->width - 1; j >= 0; j--) {
        if (schema->columns[j].kind != KIND_NUMBER)
            continue;
        numeric++;
        const Tally *tally = &survey->tallies[j];
        if (tally->rises >= MAX(FEWEST_RISES, RISES_PER_RESTART * tally->falls) &&
            name_has_word(text_of(schema->columns[j].name), "time elapsed timestamp"))
            found = j;
    }
    return numeric > 1 ? found : NONE;
}

static bool choose_time(Survey *survey, const Options *options, const Schema *like, Error *error) {
    Format *format = survey->format;
    Schema *schema = &format->schema;
    Options chosen = *options;
    if (!chosen.time && like && like->time != NONE &&
        schema_find(schema, like->columns[like->time].name) != NONE)
        chosen.time = like->columns[like->time].name;
    if (!columns_choose_time(schema, &chosen, error))
        return false;
    if (schema->time == NONE && !like)
        schema->time = find_elapsed_time(survey);
    for (int j = 0; schema->time != NONE && j < schema->width; j++)
        if (format->rules[j].clock_column == schema->time)
            schema->time = j;
    return true;
}

static void describe_time(Format *format, TimeStyle style) {
    const Column *columns = format->schema.columns;
    const CellRule *rule = &format->rules[format->schema.time];
    const char *name = columns[format->schema.time].name;
    Arena *arena = &format->arena;
    format_add_fact(format, "time",
                    rule->clock_column == NONE
                        ? name
                        : arena_format(arena, "%s and %s", name, columns[rule->clock_column].name));
    if (columns[format->schema.time].kind != KIND_TIME)
        return;
    if (rule->time == TIME_COUNT)
        format_add_fact(format, "dates",
                        rule->at_1970 > 0 ? "spreadsheet day numbers" : "counted from 1970");
    if (rule->time == TIME_DATE && style.guessed)
        format_warn(format, columns_guessed_order(name, style.order, arena));
}

/* ---- Decimal marks ---- */

/* A column's own numbers settle its mark; failing that, the whole file's. */
static NumberStyle number_style(const Tally *own, const Tally *all, char delimiter) {
    const Tally *tally = own->points || own->commas ? own : all;
    if (!tally->points && !tally->commas) {
        if (delimiter == ';')
            return (NumberStyle){all->unsure_commas ? ',' : '.', OTHER_MARK_DECIMAL, false};
        return (NumberStyle){'.', all->unsure_points ? OTHER_MARK_GROUPS : OTHER_MARK_UNKNOWN,
                             false};
    }
    return (NumberStyle){tally->commas > tally->points ? ',' : '.',
                         own->points && own->commas ? OTHER_MARK_DECIMAL : OTHER_MARK_GROUPS,
                         false};
}

static bool choose_decimals(Survey *survey, const Options *options, Error *error) {
    char given = options->decimal;
    Format *format = survey->format;
    Tally all = {0};
    const Tally *unsure = NULL;
    for (int j = 0; j < format->schema.width; j++) {
        const Tally *tally = &survey->tallies[j];
        if (format->schema.columns[j].kind != KIND_NUMBER)
            continue;
        all.points += tally->points;
        all.commas += tally->commas;
        all.unsure_points += tally->unsure_points;
        all.unsure_commas += tally->unsure_commas;
        unsure = !unsure && tally->unsure_commas ? tally : unsure;
    }
    char delimiter = format->dialect.delimiter;
    all.commas += options->expect_commas && delimiter != ',' && !all.points && !all.unsure_points;
    NumberStyle stated = {given, OTHER_MARK_GROUPS, true};
    NumberStyle usual = given ? stated : number_style(&all, &all, delimiter);
    for (int j = 0; j < format->schema.width; j++)
        format->rules[j].number =
            given ? stated : number_style(&survey->tallies[j], &all, delimiter);
    format_add_fact(format, "decimal", usual.decimal == ',' ? "," : ".");

    if (given || all.points || all.commas)
        return true;
    if (unsure && usual.other == OTHER_MARK_UNKNOWN)
        return FAIL(error, ASTRAY_BAD_INPUT,
                    "%s, line %" PRId64 ": the comma in %s could mark decimals or thousands; say "
                    "which with --decimal , or --decimal .",
                    format->name, unsure->unsure_line, unsure->unsure);
    if (delimiter == ';' && (unsure || all.unsure_points))
        format_warn(format, arena_format(&format->arena,
                                         "%s: the mark in numbers such as 1%c234 was read as a "
                                         "decimal one, not as thousands; --decimal settles it",
                                         format->name, usual.decimal));
    return true;
}

bool survey_finish(Survey *survey, const Options *options, const Schema *like, Error *error) {
    Format *format = survey->format;
    Schema *schema = &format->schema;
    TimeStyle *styles = NEW(&survey->arena, TimeStyle, schema->width);
    format->rules = NEW(&format->arena, CellRule, schema->width);
    if (!styles || !format->rules)
        return FAIL_MEMORY(error);
    for (int j = schema->width - 1; j >= 0; j--) {
        styles[j] = choose_kind(survey, j, options, like);
        if (schema->columns[j].kind == KIND_TIME && styles[j].zoned)
            schema->utc_offset = styles[j].utc_offset;
    }
    if (like && like->utc_offset != OWN_OFFSET)
        schema->utc_offset = like->utc_offset;
    join_clocks(format, styles);
    if (!choose_decimals(survey, options, error) || !choose_time(survey, options, like, error) ||
        !columns_add_dictionaries(schema, error))
        return false;
    if (schema->time != NONE)
        describe_time(format, styles[schema->time]);
    return !format->arena.failed || FAIL_MEMORY(error);
}
