/* The sentences about one fault, rule or row. */
#include "output/story/story.h"

#include <math.h>

#include "base/text.h"
#include "output/story/drivers.h"

enum { SIZE_DIGITS = 2 };

/* A fault that fills this much of its stretch of rows is not "on and off". */
static const double UNBROKEN_SHARE = 0.8;

/* Sizes that differ by more than this are given as a range. */
static const double WIDE_RATIO = 3;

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

/* "about 31 bar too high" or, where no one figure would be true, "2 to 40 bar too high". */
static const char *say_extent_of_offset(const Speaker *speaker, const Fault *fault) {
    if (!(fault->most_size > WIDE_RATIO * fault->least_size))
        return say(speaker->arena, "about %s", say_offset(speaker, fault, 0));
    Fault most = *fault;
    most.sizes[0] = fault->most_size;
    return say(speaker->arena, "%s to %s",
               say_cell(speaker, fault->columns[0], fault->least_size, SIZE_DIGITS),
               say_offset(speaker, &most, 0));
}

static int64_t stretch_of(const Fault *fault) {
    return fault->last_row - fault->first_row + 1;
}

static bool is_unbroken(const Fault *fault) {
    return fault->events == 1 ||
           (double)fault->extent >= UNBROKEN_SHARE * (double)stretch_of(fault);
}

bool story_is_lasting(const Findings *findings, const Fault *fault) {
    bool ordered = findings->in_order || findings->rows >= FEWEST_FOR_ORDER;
    int64_t rows = is_unbroken(fault) ? fault->rows : fault->worst.rows;
    return ordered && 2 * rows > findings->outliers && 20 * rows > findings->rows;
}

bool story_is_step(const Findings *findings, const Fault *fault) {
    bool opens = fault->course == COURSE_OPENING ||
                 (is_unbroken(fault) && 50 * fault->first_row < stretch_of(fault));
    /* A change needs a fair stretch after it too. */
    bool closes = 4 * (story_before_step(fault).last_row - fault->first_row) < 3 * findings->rows;
    bool lasts = story_is_lasting(findings, fault) ||
                 (fault->course == COURSE_OPENING && 20 * fault->worst.extent > findings->rows);
    return !findings->baseline && fault->pattern.kind == FAULT_OFFSET && lasts && opens && closes;
}

Event story_before_step(const Fault *fault) {
    /* A later spike in the same sensor is part of the fault, but not of the step. */
    if (fault->course == COURSE_OPENING ||
        (double)fault->worst.extent >= UNBROKEN_SHARE * (double)fault->extent)
        return fault->worst;
    return (Event){.last_row = fault->last_row, .end = fault->end, .rows = fault->rows};
}

bool story_shift(const Findings *findings, const Fault *fault, Shift *shift) {
    const Event *event = &fault->worst;
    bool opens = fault->course == COURSE_OPENING;
    if (findings->baseline || fault->pattern.kind != FAULT_OFFSET || isnan(fault->size) ||
        fault->course == COURSE_PASSING || 20 * event->extent < findings->rows)
        return false;
    double usual = fault->reading - fault->size;
    bool has_rows_before = event->first_row > findings->source->rows - 1 - event->last_row;
    *shift = (Shift){fault->columns[0],
                     has_rows_before ? event->first_row - opens : event->last_row + opens,
                     opens ? event->end + findings->step : event->start,
                     opens ? fault->reading : usual, opens ? usual : fault->reading};
    return true;
}

static bool is_total(const Speaker *speaker, const Fault *fault) {
    return speaker->findings->screen.columns[fault->columns[0]].role == ROLE_TOTAL;
}

const char *story_subject(const Speaker *speaker, const Fault *fault) {
    return say(speaker->arena, "%s%s", is_total(speaker, fault) ? "The rise in " : "",
               say_column(speaker, fault->columns[0]));
}

static const char *say_state(const Speaker *speaker, const Fault *fault) {
    bool alike = fault->direction != DIRECTION_MIXED;
    for (int k = 1; k < fault->column_count; k++)
        alike &= fault->directions[k] == fault->direction;
    return say(speaker->arena, "A rare state, seen %s: %s are %s %s",
               say_counted(speaker->arena, fault->events, "time"),
               say_columns(speaker, fault->columns, fault->column_count),
               fault->column_count > 2 ? "all" : "both",
               !alike                               ? "off"
               : fault->direction == DIRECTION_HIGH ? "high"
                                                    : "low");
}

static const char *say_scattered(const Speaker *speaker, const Fault *fault) {
    bool timed = speaker->findings->in_order;
    return say(speaker->arena, "%s in %s",
               timed ? agreeing(fault->rows, "A single spike", "Single spikes")
                     : agreeing(fault->rows, "An odd value", "Odd values"),
               say_counted(speaker->arena, fault->scattered_columns, timed ? "sensor" : "column"));
}

static bool is_stuck_at(const Findings *findings, int column, int64_t row) {
    const Health *health = findings->screen.health;
    for (int k = 0; k < findings->screen.health_count; k++)
        if (health[k].kind == HEALTH_STUCK && health[k].column == column &&
            health[k].first_row <= row && row <= health[k].last_row)
            return true;
    return false;
}

static const char *say_symptom(const Speaker *speaker, const Fault *fault) {
    Arena *arena = speaker->arena;
    if (fault->scattered_columns > 0)
        return say_scattered(speaker, fault);
    if (fault->column_count == 0)
        return "Odd rows with no clear suspect";
    if (story_is_upset(fault))
        return story_upset(speaker, fault);
    if (story_changed_setting(fault))
        return story_departure(speaker, story_changed_setting(fault));
    if (fault->pattern.kind == FAULT_STATE)
        return say_state(speaker, fault);
    if (fault->pattern.kind == FAULT_DRIFT || kind_is_motion(fault->pattern.kind))
        return story_pattern(speaker, fault);
    const char *names = say_columns(speaker, fault->columns, fault->column_count);
    if (fault->widespread)
        return say(arena, "%s, led by %s",
                   fault->brief ? "Many sensors off at once" : "A wide upset", names);
    if (fault->column_count > 1)
        return say(arena, "%s are off together", names);
    const char *offset = say_offset(speaker, fault, 0);
    if (!*offset)
        return say(arena, "%s has %s", names,
                   agreeing(fault->rows, "an odd reading", "odd readings"));
    bool runs = !fault->brief && speaker->findings->in_order;
    names = story_subject(speaker, fault);
    if (is_stuck_at(speaker->findings, fault->columns[0], fault->peak_row))
        names = say(arena, "%s is stuck, and", names);
    return say(arena, "%s %s %s%s", names, runs ? "runs" : "reads",
               say_extent_of_offset(speaker, fault), story_partner(speaker, fault));
}

/* The flagged rows come first, so the change is the opposite of their offset. */
static const char *say_step(const Speaker *speaker, const Fault *fault) {
    Arena *arena = speaker->arena;
    const char *change = say(arena, "A lasting change, led by %s,",
                             say_columns(speaker, fault->columns, fault->column_count));
    if (fault->column_count == 1 && fault->direction != DIRECTION_MIXED && fabs(fault->size) > 0)
        change = say(arena, "%s is about %s %s", story_subject(speaker, fault),
                     say_quantity(speaker, fault->columns[0], fabs(fault->size), SIZE_DIGITS),
                     fault->direction == DIRECTION_LOW ? "higher" : "lower");
    Event before = story_before_step(fault);
    return say(arena, "%s after %s", change, say_moment(speaker, before.last_row, before.end));
}

static bool is_told_as_step(const Speaker *speaker, const Fault *fault) {
    return fault->column_count > 0 && story_is_step(speaker->findings, fault);
}

const char *story_fault_symptom(const Speaker *speaker, const Fault *fault) {
    const char *text =
        is_told_as_step(speaker, fault) ? say_step(speaker, fault) : say_symptom(speaker, fault);
    return say(speaker->arena, "%s%s", text, fault->is_minor ? " (worth a look)" : "");
}

const char *story_fault_extent(const Speaker *speaker, const Fault *fault) {
    Arena *arena = speaker->arena;
    if (is_told_as_step(speaker, fault) && 2 * fault->worst.rows < fault->worst.extent)
        return say(arena, "%s come before that", say_counted(arena, fault->worst.extent, "row"));
    if (is_told_as_step(speaker, fault))
        return say(arena, "%s before that are flagged",
                   say_counted(arena, story_before_step(fault).rows, "row"));
    /* A few good rows among its outliers would make it seem larger than the table's total. */
    int64_t rows = 4 * fault->rows > 3 * fault->extent ? fault->rows : fault->extent;
    const char *text = say_counted(arena, rows, "row");
    if (fault->brief || fault->scattered_columns > 0 || !speaker->findings->in_order)
        return text;
    if (fault->events > 1)
        text = say(arena, "%s in %s", text, say_counted(arena, fault->events, "event"));
    if (fault->seconds > 0 && has_clock(speaker->schema))
        text = say(arena, "%s, %s%s", text, say_duration(arena, fault->seconds),
                   fault->events > 1 ? " in all" : "");
    return text;
}

const char *story_fault(const Speaker *speaker, const Fault *fault) {
    return say(speaker->arena, "%s: %s", story_fault_symptom(speaker, fault),
               story_fault_extent(speaker, fault));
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

/* "It fell as far as 4 pH.", unless that is much like its typical reading. */
static const char *say_extreme(const Speaker *speaker, const Fault *fault, const char *subject) {
    static const double LEAST_BEYOND = 0.2; /* of its size */
    double beyond = fault->extreme - fault->reading;
    bool is_its_way = fault->direction == DIRECTION_MIXED || beyond * fault->size > 0;
    if (!is_its_way || !(fabs(beyond) > LEAST_BEYOND * fabs(fault->size)) ||
        is_total(speaker, fault) || fault->extent == 1)
        return "";
    return say(speaker->arena, "%s went as %s as %s.", subject, beyond > 0 ? "high" : "low",
               say_quantity(speaker, fault->columns[0], fault->extreme,
                            digits_to_tell_apart(fault->extreme, fault->reading)));
}

const char *story_fault_readings(const Speaker *speaker, const Fault *fault) {
    Arena *arena = speaker->arena;
    if (fault->column_count == 0 || kind_is_motion(fault->pattern.kind) ||
        story_changed_setting(fault))
        return "";
    if (fault->pattern.kind == FAULT_DRIFT)
        return say_joined(
            arena, story_is_upset(fault) ? say(arena, "%s.", story_pattern(speaker, fault)) : "",
            " ", story_forecast(speaker, fault));
    const char *when = story_is_step(speaker->findings, fault) ? "Until then "
                       : fault->extent > 1                     ? "Typically "
                                                               : "";
    const char *name = say_column(speaker, fault->columns[0]);
    if (fault->column_count > 1 || fault->widespread)
        return say_joined(arena, say(arena, "%s%s.", when, say_all_offsets(speaker, fault)), " ",
                          say_extreme(speaker, fault, name));
    const char *subject = story_is_upset(fault) ? name : *when ? "it" : "It";
    if (fault->direction == DIRECTION_MIXED || isnan(fault->reading) || is_total(speaker, fault))
        return say_extreme(speaker, fault, story_is_upset(fault) ? name : "It");
    Suspect typical = {fault->columns[0], fault->reading, fault->reading - fault->size, 0};
    return say_joined(arena, say(arena, "%s%s %s.", when, subject, say_suspect(speaker, &typical)),
                      " ", say_extreme(speaker, fault, "It"));
}

const char *story_fault_place(const Speaker *speaker, const Fault *fault) {
    Arena *arena = speaker->arena;
    bool in_order = speaker->findings->in_order;
    if (fault->scattered_columns > 0) {
        Blame blame = {.suspects = {fault->peak_cause}, .count = fault->peak_cause.column != NONE};
        return say(arena, "Worst in %s.", story_row(speaker, fault->peak_row, NAN, &blame));
    }
    const char *pattern = is_unbroken(fault) ? "" : in_order ? "on and off " : "here and there ";
    const char *text = say(
        arena, "Seen %s%s%s", pattern,
        say_stretch(speaker, fault->first_row, fault->last_row, fault->start, fault->end),
        fault->course == COURSE_ONGOING && !story_is_upset(fault) ? ", and still going on" : "");
    if (fault->extent > 1 && (fault->rows > 0 || !kind_is_motion(fault->pattern.kind)))
        text = say(arena, "%s; worst in %s", text, say_moment(speaker, fault->peak_row, NAN));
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
        return say(arena, "the mode is %s\"%s\"", condition->op == OP_IS ? "" : "not ",
                   text_printable(arena, condition->label));
    return say(arena, "%s %s %s", say_column(speaker, condition->column), signs[condition->op],
               condition->label ? text_printable(arena, condition->label)
                                : say_quantity(speaker, condition->column, condition->value, 0));
}

const char *story_rule(const Speaker *speaker, const Rule *rule) {
    return story_rule_over(speaker, rule, "rows");
}

const char *story_rule_over(const Speaker *speaker, const Rule *rule, const char *cases) {
    static const char *const outcomes[] = {[RULE_FOR_FAULT] = "show it",
                                           [RULE_FOR_OUTLIERS] = "are outliers",
                                           [RULE_FOR_TARGET] = "meet it"};
    Arena *arena = speaker->arena;
    const char *conditions[MOST_CONDITIONS] = {0};
    for (int i = 0; i < rule->condition_count; i++) {
        int lag = rule->conditions[i].lag;
        conditions[i] = say_condition(speaker, &rule->conditions[i]);
        if (lag > 0)
            conditions[i] = say(arena, "%s (%s)", conditions[i], story_lag(speaker, lag));
    }
    const char *text =
        say(arena, "When %s, %s of %s %s; otherwise %s.",
            say_list(arena, conditions, rule->condition_count, rule->condition_count),
            say_percent(arena, rule->precision), cases, outcomes[rule->subject],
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
