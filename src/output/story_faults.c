/* The sentences about one fault, rule or row. */
#include "output/story.h"

#include <math.h>

#include "base/text.h"

enum { SIZE_DIGITS = 2 };

/* ---- Faults ---- */

/* "31 bar too high", for the fault's `i`th column; "" if it has no size. */
static const char *say_offset(const Speaker *speaker, const Fault *fault, int i) {
    static const char *const directions[] = {[DIRECTION_HIGH] = "too high",
                                             [DIRECTION_LOW] = "too low",
                                             [DIRECTION_MIXED] = "off, either way"};
    double size = fabs(fault->sizes[i]);
    if (!(size > 0))
        return "";
    return say(speaker->arena, "%s %s", say_quantity(speaker, fault->columns[i], size, SIZE_DIGITS),
               directions[fault->directions[i]]);
}

static const char *say_symptom(const Speaker *speaker, const Fault *fault) {
    Arena *arena = speaker->arena;
    if (fault->scattered_columns > 0)
        return say(arena, "%s in %s", agreeing(fault->rows, "A single spike", "Single spikes"),
                   say_counted(arena, fault->scattered_columns, "sensor"));
    if (fault->column_count == 0)
        return "Odd rows with no clear suspect";
    const char *names = say_columns(speaker, fault->columns, fault->column_count);
    if (fault->widespread)
        return say(arena, "A wide upset, led by %s", names);
    if (fault->column_count > 1)
        return say(arena, "%s are off together", names);
    const char *offset = say_offset(speaker, fault, 0);
    if (!*offset)
        return say(arena, "%s has %s", names,
                   agreeing(fault->rows, "an odd reading", "odd readings"));
    return say(arena, "%s %s about %s", names, fault->rows == fault->events ? "reads" : "runs",
               offset);
}

const char *story_fault(const Speaker *speaker, const Fault *fault) {
    Arena *arena = speaker->arena;
    const char *text =
        say(arena, "%s: %s", say_symptom(speaker, fault), say_counted(arena, fault->rows, "row"));
    if (fault->rows == fault->events || fault->scattered_columns > 0)
        return text;
    if (fault->events > 1 && speaker->findings->in_order)
        text = say(arena, "%s in %s", text, say_counted(arena, fault->events, "event"));
    if (fault->seconds > 0 && has_clock(speaker->schema))
        text = say(arena, "%s, %s%s", text, say_duration(arena, fault->seconds),
                   fault->events > 1 ? " in all" : "");
    return text;
}

static const char *say_all_offsets(const Speaker *speaker, const Fault *fault) {
    const char *text = "";
    for (int i = 0; i < fault->column_count; i++) {
        const char *offset = say_offset(speaker, fault, i);
        text = say(speaker->arena, "%s%s%s is %s", text, i ? "; " : "",
                   say_column(speaker, fault->columns[i]), *offset ? offset : "odd");
    }
    return text;
}

const char *story_fault_readings(const Speaker *speaker, const Fault *fault) {
    Arena *arena = speaker->arena;
    if (fault->column_count == 0)
        return "";
    if (fault->column_count > 1 || fault->widespread)
        return say(arena, "%s%s.", fault->rows > 1 ? "Typically " : "",
                   say_all_offsets(speaker, fault));
    if (fault->direction == DIRECTION_MIXED || isnan(fault->reading))
        return "";
    Suspect typical = {fault->columns[0], fault->reading, fault->reading - fault->size, 0};
    return say(arena, "It %s%s.", fault->rows > 1 ? "typically " : "",
               say_suspect(speaker, &typical));
}

const char *story_fault_place(const Speaker *speaker, const Fault *fault) {
    Arena *arena = speaker->arena;
    if (fault->scattered_columns > 0)
        return "";
    const char *pattern = speaker->findings->in_order ? "on and off " : "here and there ";
    const char *text =
        say(arena, "Seen %s%s", fault->events > 1 ? pattern : "",
            say_stretch(speaker, fault->first_row, fault->last_row, fault->start, fault->end));
    if (fault->rows > 1)
        text = say(arena, "%s; worst in %s", text, say_moment(speaker, fault->worst.peak_row, NAN));
    bool leads = fault->column_count > 1 && fault->first_suspect != NONE && fault->worst.rows > 1;
    if (leads && speaker->findings->in_order)
        text = say(arena, "%s; %s moved first", text, say_column(speaker, fault->first_suspect));
    return say(arena, "%s.", text);
}

/* ---- Rules ---- */

const Rule *story_find_rule(const Findings *findings, RuleSubject subject, int fault) {
    for (int i = 0; i < findings->rule_count; i++) {
        const Rule *rule = &findings->rules[i];
        if (rule->subject == subject && (subject != RULE_FOR_FAULT || rule->fault == fault))
            return rule;
    }
    return NULL;
}

static const char *say_condition(const Speaker *speaker, const Condition *condition) {
    static const char *const signs[] = {
        [OP_ABOVE] = ">", [OP_AT_MOST] = "<=", [OP_IS] = "=", [OP_IS_NOT] = "is not"};
    Arena *arena = speaker->arena;
    if (condition->column == NONE)
        return say(arena, "%sin %s", condition->op == OP_IS ? "" : "not ",
                   text_printable(arena, condition->label));
    return say(arena, "%s %s %s", say_column(speaker, condition->column), signs[condition->op],
               condition->label ? text_printable(arena, condition->label)
                                : say_quantity(speaker, condition->column, condition->value, 0));
}

const char *story_rule(const Speaker *speaker, const Rule *rule) {
    static const char *const outcomes[] = {[RULE_FOR_FAULT] = "show it",
                                           [RULE_FOR_OUTLIERS] = "are outliers",
                                           [RULE_FOR_TARGET] = "meet it"};
    Arena *arena = speaker->arena;
    const char *conditions[MOST_CONDITIONS] = {0};
    for (int i = 0; i < rule->condition_count; i++)
        conditions[i] = say_condition(speaker, &rule->conditions[i]);
    const char *text =
        say(arena, "When %s, %s of rows %s; otherwise %s.",
            say_list(arena, conditions, rule->condition_count, rule->condition_count),
            say_percent(arena, rule->precision), outcomes[rule->subject],
            rule->otherwise > 0 ? say_percent(arena, rule->otherwise) : "none do");
    if (rule->recall >= 0.9)
        return text;
    return say(arena, "%s This covers %s of the cases.", text, say_percent(arena, rule->recall));
}

/* ---- Rows ---- */

const char *story_row(const Speaker *speaker, int64_t row, double time, const Blame *blame) {
    const char *place = say_row(speaker, row, time);
    if (blame->count == 0)
        return place;
    return say(speaker->arena, "%s: %s %s", place, say_column(speaker, blame->suspects[0].column),
               say_suspect(speaker, &blame->suspects[0]));
}
