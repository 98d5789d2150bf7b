#include "input/infer/kind.h"

#include "input/cells/units.h"
#include "input/columns.h"
#include "input/infer/times.h"
#include "input/pivot/detect.h"

/* Text may outnumber a dead sensor's readings, but it has few kinds while they keep changing. */
static ColumnKind kind_by_content(const CellTally *tally, TimeStyle times) {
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

/* In a long table, a sample may show no tag twice, and no flag but a bad one. */
static bool is_key_or_flag(const Format *format, const Column *column, const CellTally *tally,
                           ColumnKind own) {
    Text name = text_of(column->name);
    if (format->schema.width > WIDEST_LONG_TABLE || tally->numbers)
        return false;
    if (own == KIND_TEXT)
        return name_has_word(name, "tag tagname sensor signal channel topic metric point variable");
    return own == KIND_NUMBER && tally->statuses && long_is_flag(column);
}

/* Cells are converted to the unit that the header or the other files have, if they can be. */
static void choose_unit(Format *format, int j, const CellTally *tally, const char *expected) {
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

TimeStyle kind_choose(Format *format, const CellTally *tallies, int j, const Options *options,
                      const Schema *like) {
    Column *column = &format->schema.columns[j];
    CellRule *rule = &format->rules[j];
    const CellTally *tally = &tallies[j];
    TimeStyle times = time_survey_style(&tally->times, options->date_order);
    if (times.count > 1 && times.count == tally->midnights && times.shape != TIMES_CLOCK)
        times.shape = TIMES_DATE;
    ColumnKind own =
        times_are_durations(tally, column->name) ? KIND_NUMBER : kind_by_content(tally, times);
    own = is_key_or_flag(format, column, tally, own) ? KIND_CATEGORY : own;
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
    if (may_count && times_are_counted(format, tallies, j, expected, rule, &times))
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
