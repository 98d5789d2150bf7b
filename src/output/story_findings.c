/* The sentences about one fault, rule, ailing sensor or row. */
#include "output/story.h"

#include <math.h>

#include "base/text.h"

enum { SIZE_DIGITS = 2, VALUE_DIGITS = 7 };

/* ---- Faults ---- */

static Suspect typical_suspect(const Fault *fault) {
    double expected = fault->direction == DIRECTION_MIXED ? NAN : fault->reading - fault->size;
    return (Suspect){.column = fault->columns[0], .value = fault->reading, .expected = expected};
}

static const char *say_symptom(const Speaker *speaker, const Fault *fault) {
    Arena *arena = speaker->arena;
    if (fault->scattered_columns > 0)
        return say(arena, "%s in %s", agreeing(fault->rows, "A single spike", "Single spikes"),
                   say_counted(arena, fault->scattered_columns, "sensor"));
    if (fault->column_count == 0)
        return "Many sensors are off at once";
    const char *name = say_column(speaker, fault->columns[0]);
    const char *size = say_quantity(speaker, fault->columns[0], fabs(fault->size), SIZE_DIGITS);
    const char *verb = fault->rows == fault->events ? "reads" : "runs";
    const char *symptom = !(fabs(fault->size) > 0) ? say(arena, "%s has odd readings", name)
                          : fault->direction == DIRECTION_MIXED
                              ? say(arena, "%s swings about %s too high and too low", name, size)
                              : say(arena, "%s %s about %s too %s", name, verb, size,
                                    fault->direction == DIRECTION_HIGH ? "high" : "low");
    int others = fault->column_count - 1;
    if (others == 0)
        return symptom;
    return say(arena, "%s, with %s also off", symptom,
               say_columns(speaker, fault->columns + 1, others));
}

const char *story_fault(const Speaker *speaker, const Fault *fault) {
    Arena *arena = speaker->arena;
    const char *text =
        say(arena, "%s: %s", say_symptom(speaker, fault), say_counted(arena, fault->rows, "row"));
    if (fault->rows == fault->events || fault->scattered_columns > 0)
        return text;
    if (fault->events > 1)
        text = say(arena, "%s in %s", text, say_counted(arena, fault->events, "event"));
    if (fault->seconds > 0 && has_clock(speaker->schema))
        text = say(arena, "%s, %s%s", text, say_duration(arena, fault->seconds),
                   fault->events > 1 ? " in all" : "");
    return text;
}

const char *story_fault_detail(const Speaker *speaker, const Fault *fault) {
    Arena *arena = speaker->arena;
    if (fault->scattered_columns > 0)
        return "";
    const char *when =
        say_stretch(speaker, fault->first_row, fault->last_row, fault->start, fault->end);
    if (fault->events > 1)
        when = say(arena, "%s %s", speaker->findings->in_order ? "on and off" : "here and there",
                   when);
    if (fault->column_count == 0 || fault->direction == DIRECTION_MIXED || isnan(fault->reading))
        return say(arena, "Seen %s.", when);
    Suspect suspect = typical_suspect(fault);
    return say(arena, "It %s%s, %s.", fault->rows > 1 ? "typically " : "",
               say_suspect(speaker, &suspect), when);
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

/* ---- Health ---- */

static const char *say_spell(const Speaker *speaker, const Health *health) {
    return say_stretch(speaker, health->first_row, health->last_row, health->start, health->end);
}

static const char *say_stuck(const Speaker *speaker, const Health *health) {
    Arena *arena = speaker->arena;
    const char *value = say_quantity(speaker, health->column, health->value, VALUE_DIGITS);
    bool still = health->last_row == speaker->findings->source->rows - 1 ||
                 health->end == speaker->findings->end;
    const char *text = still ? say(arena, "has been stuck at %s since %s", value,
                                   say_moment(speaker, health->first_row, health->start))
                             : say(arena, "was stuck at %s %s", value, say_spell(speaker, health));
    if (health->spells == 1)
        return text;
    return say(arena, "%s, the worst of %s", text, say_counted(arena, health->spells, "spell"));
}

static const char *say_time_trouble(const Speaker *speaker, const Health *health) {
    Arena *arena = speaker->arena;
    const char *where = say_row(speaker, health->first_row, health->start);
    const char *step = say_elapsed(speaker, fabs(health->value));
    bool once = health->spells == 1;
    const char *times = say_counted(arena, health->spells, "time");
    if (health->trouble == TIME_REPEAT)
        return say(arena, "repeats itself in %s, %s %s", say_counted(arena, health->rows, "row"),
                   once ? "at" : "most at", where);
    const char *verb = health->trouble == TIME_GAP ? "jumps ahead" : "steps back";
    if (once)
        return say(arena, "%s by %s at %s", verb, step, where);
    return say(arena, "%s %s, the furthest by %s at %s", verb, times, step, where);
}

static const char *say_ailment(const Speaker *speaker, const Health *health) {
    Arena *arena = speaker->arena;
    const char *rows = say_counted(arena, health->rows, "row");
    switch (health->kind) {
    case HEALTH_STUCK:
        return say_stuck(speaker, health);
    case HEALTH_DEAD:
        return say(arena, "has had no reading since %s",
                   say_moment(speaker, health->first_row, health->start));
    case HEALTH_DROPOUT:
        if (health->spells == 1)
            return say(arena, "had no reading %s", say_spell(speaker, health));
        return say(arena, "dropped out %s (%s), the longest %s",
                   say_counted(arena, health->spells, "time"), rows, say_spell(speaker, health));
    case HEALTH_CODE:
        return say(arena, "reads %s in %s, which was taken to mean no reading",
                   say_number(arena, health->value, VALUE_DIGITS), rows);
    case HEALTH_TIME:
        return say_time_trouble(speaker, health);
    }
    return "";
}

const char *story_health(const Speaker *speaker, const Health *health) {
    return say(speaker->arena, "%s %s.", say_column(speaker, health->column),
               say_ailment(speaker, health));
}

/* ---- Rows ---- */

const char *story_row(const Speaker *speaker, int64_t row, double time, const Blame *blame) {
    const char *place = say_row(speaker, row, time);
    if (blame->count == 0)
        return place;
    return say(speaker->arena, "%s: %s %s", place, say_column(speaker, blame->suspects[0].column),
               say_suspect(speaker, &blame->suspects[0]));
}
