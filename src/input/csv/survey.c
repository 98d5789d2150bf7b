#include "input/csv/survey.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/number.h"
#include "base/text.h"
#include "input/columns.h"
#include "input/csv/times.h"
#include "input/csv/units.h"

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
        double value = 0;
        if (format->quotes_all_text && cell.at == survey->fields[j].at &&
            !format_is_missing(format, cell) && number_parse(cell.at, cell.length, '.', &value))
            tally_add_value(&survey->tallies[j], value);
        else if (!survey_add_cell(survey, j, cell, row.line))
            return FAIL_MEMORY(error);
    }
    survey->rows++;
    add_length(&survey->last_cell, cell.length);
    add_length(&survey->last_decimals, decimals_of(cell));
    return true;
}

/* ---- Kinds ---- */

/* Text may outnumber a dead sensor's readings, but it has few kinds while they keep changing. */
static ColumnKind kind_by_content(const Tally *tally, TimeStyle times) {
    if (times.count > tally->numbers && 2 * times.count >= tally->texts)
        return KIND_TIME;
    int64_t distinct = tally->names ? dictionary_size(tally->names) : 0;
    bool varies = tally->rises + tally->falls > 2 * distinct &&
                  (tally->fractions || tally->points || tally->commas || tally->unsure_points ||
                   tally->unsure_commas || tally->most - tally->least > 10);
    int64_t readings = tally->numbers ? tally->numbers + 2 * tally->bounds : 0;
    if (readings >= tally->texts || (tally->numbers && distinct == 1) ||
        (varies && distinct <= NOTED_TEXTS))
        return KIND_NUMBER;
    return columns_kind_of_text(tally->texts, distinct);
}

/* Cells are converted to the unit that the header or the other files have, if they can be. */
static void choose_unit(Format *format, int j, const Tally *tally, const char *expected) {
    Column *column = &format->schema.columns[j];
    CellRule *rule = &format->rules[j];
    rule->is_duration = tally->durations.count > tally->numbers;
    if (rule->is_duration)
        column->unit = "s";
    if (rule->is_duration || !tally->with_unit)
        return;
    const char *unit = *expected ? expected : column->unit;
    bool converts = unit_factor(text_of(tally->unit), text_of(unit)) != 0;
    if (!converts && 2 * tally->with_unit <= tally->numbers)
        return;
    rule->unit = arena_string(format_column_arena(format), converts ? unit : tally->unit);
    if (rule->unit && (converts || !*column->unit))
        column->unit = rule->unit;
}

static TimeStyle choose_kind(Survey *survey, int j, const Options *options, const Schema *like) {
    Format *format = survey->format;
    Column *column = &format->schema.columns[j];
    CellRule *rule = &format->rules[j];
    const Tally *tally = &survey->tallies[j];
    TimeStyle times = time_survey_style(&tally->times, options->date_order);
    if (times.count > 1 && times.count == tally->midnights && times.shape != TIMES_CLOCK)
        times.shape = TIMES_DATE;
    ColumnKind own =
        times_are_durations(tally, column->name) ? KIND_NUMBER : kind_by_content(tally, times);
    int twin = like ? schema_find(like, column->name) : NONE;
    column->kind = twin == NONE ? own : like->columns[twin].kind;
    *rule = (CellRule){.order = times.count ? times.order : options->date_order,
                       .order_guessed = times.guessed,
                       .clock_column = NONE,
                       .millisecond_column = NONE};

    bool expected =
        column->kind == KIND_TIME || (options->time && !strcmp(options->time, column->name));
    bool may_count = column->kind == KIND_TIME ? tally->numbers > times.count
                                               : column->kind == KIND_NUMBER && twin == NONE;
    if (may_count && times_are_counted(format, survey->tallies, j, expected, rule, &times))
        column->kind = KIND_TIME;
    else
        rule->time =
            column->kind == KIND_TIME && times.shape == TIMES_CLOCK ? TIME_CLOCK : TIME_DATE;

    if (column->kind == KIND_TIME)
        column->unit = ""; /* a units row often has its own label there */
    if (column->kind == KIND_NUMBER)
        choose_unit(format, j, tally, twin == NONE ? "" : like->columns[twin].unit);
    return times;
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
    format->rules = NEW(format_column_arena(format), CellRule, schema->width);
    if (!styles || !format->rules)
        return FAIL_MEMORY(error);
    for (int j = schema->width - 1; j >= 0; j--) {
        styles[j] = choose_kind(survey, j, options, like);
        if (schema->columns[j].kind == KIND_TIME && styles[j].zoned)
            schema->utc_offset = styles[j].utc_offset;
    }
    if (like && like->utc_offset != OWN_OFFSET)
        schema->utc_offset = like->utc_offset;
    times_join(format, survey->tallies, like, styles);
    if (!choose_decimals(survey, options, error) ||
        !times_choose(format, survey->tallies, survey->rows > 0, options, like, error) ||
        !columns_add_dictionaries(schema, error))
        return false;
    if (schema->time != NONE)
        times_describe(format, styles[schema->time]);
    return !(format->arena.failed || format_column_arena(format)->failed) || FAIL_MEMORY(error);
}
