#include "output/story/batches.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "output/story/story.h"

enum { SIZE_DIGITS = 2 };

const char *batch_cause_name(const BatchPlan *plan, Feature feature) {
    return feature.sensor == NONE
               ? "duration"
               : plan->schema->columns[plan->sensors[feature.sensor].column].name;
}

static int percent_at(const BatchPlan *plan, int phase) {
    return (int)lrint(100.0 * phase / plan->phases);
}

const char *batch_phase_name(const BatchPlan *plan, int phase, Arena *arena) {
    if (phase == plan->phases)
        return "whole";
    return plan->step_column != NONE
               ? plan->step_names[phase]
               : say(arena, "%d-%d%%", percent_at(plan, phase), percent_at(plan, phase + 1));
}

const char *feature_kind_name(FeatureKind kind) {
    static const char *const names[] = {[FEATURE_LEVEL] = "level",
                                        [FEATURE_DURATION] = "duration",
                                        [FEATURE_ROUGHNESS] = "roughness"};
    return names[kind];
}

const BatchNoun *batch_noun(const BatchPlan *plan) {
    const BatchNoun *noun = batch_noun_in(plan->column == NONE ? "cycle" : plan->by);
    return noun ? noun : batch_noun_in("batch");
}

const char *say_batches(const BatchPlan *plan, int64_t count, const char *adjective, Arena *arena) {
    const BatchNoun *noun = batch_noun(plan);
    return say(arena, "%s %s%s", say_count(arena, count), adjective,
               agreeing(count, noun->one, noun->many));
}

const char *say_batch(const BatchPlan *plan, const Batch *batch, Arena *arena) {
    return say(arena, "%s %s", batch_noun(plan)->one,
               text_printable(arena, batch_name(plan, batch, arena)));
}

/* "the hold step", "step 4" */
static const char *say_step(const BatchPlan *plan, int phase, Arena *arena) {
    const char *name = text_printable(arena, plan->step_names[phase]);
    return plan->schema->columns[plan->step_column].kind == KIND_NUMBER
               ? say(arena, "step %s", name)
               : say(arena, "the %s step", name);
}

const char *say_where(const BatchPlan *plan, int phase, Arena *arena) {
    if (phase == plan->phases)
        return "throughout";
    if (plan->step_column != NONE)
        return say(arena, "in %s", say_step(plan, phase, arena));
    if (phase == 0 || phase == plan->phases - 1)
        return phase == 0 ? "at the start" : "at the end";
    return say(arena, "from %d%% to %d%% of the way through", percent_at(plan, phase),
               percent_at(plan, phase + 1));
}

static const char *say_in_unit(double value, int digits, const char *unit, Arena *arena) {
    return say(arena, "%s%s%s", say_number(arena, value, digits), *unit ? " " : "",
               text_printable(arena, unit));
}

static const char *say_length(const BatchPlan *plan, const Deviation *deviation, Arena *arena) {
    enum { MINUTE = 60, HOUR = 3600, MOST_OF_UNIT = 200 };
    int phase = deviation->feature.phase;
    const char *subject = phase == plan->phases ? say(arena, "the %s", batch_noun(plan)->one)
                                                : say_step(plan, phase, arena);
    if (deviation->value == 0 && phase < plan->phases)
        return say(arena, "%s is missing", subject);
    const char *unit = plan->timed ? plan->schema->columns[plan->schema->time].unit : "rows";
    double scale = 1, usual = deviation->expected;
    if (plan->timed && has_clock(plan->schema)) {
        scale = usual > MOST_OF_UNIT * MINUTE ? HOUR : usual > MOST_OF_UNIT ? MINUTE : 1;
        unit = scale == HOUR ? "h" : scale == MINUTE ? "min" : "s";
    }
    int digits = digits_to_tell_apart(deviation->value / scale, usual / scale);
    return say(arena, "%s lasts %s where %s is usual", subject,
               say_in_unit(deviation->value / scale, digits, unit, arena),
               say_number(arena, usual / scale, digits));
}

const char *say_deviation(const BatchPlan *plan, const Deviation *deviation, Arena *arena) {
    Feature feature = deviation->feature;
    if (feature.kind == FEATURE_DURATION)
        return say_length(plan, deviation, arena);
    const Column *column = &plan->schema->columns[plan->sensors[feature.sensor].column];
    const char *name = text_printable(arena, column->name);
    const char *where = say_where(plan, feature.phase, arena);
    double size = deviation->value - deviation->expected;
    if (feature.kind == FEATURE_LEVEL)
        return say(arena, "%s runs about %s too %s %s", name,
                   say_in_unit(fabs(size), SIZE_DIGITS, column->unit, arena),
                   size > 0 ? "high" : "low", where);
    return say(arena, "%s is too %s %s (it jitters by %s where %s is usual)", name,
               size > 0 ? "rough" : "smooth", where,
               say_in_unit(deviation->value, SIZE_DIGITS, column->unit, arena),
               say_number(arena, deviation->expected, SIZE_DIGITS));
}

const char *story_batch(const BatchPlan *plan, const BatchVerdict *verdict, Arena *arena) {
    if (verdict->partial)
        return "it is cut off by the table's start or end, and is not judged";
    return verdict->score > 0 ? say_deviation(plan, &verdict->cause, arena) : "it is just as usual";
}

const char *story_batch_headline(const Speaker *speaker) {
    const BatchFindings *found = speaker->findings->batches;
    const BatchPlan *plan = &found->table.plan;
    int64_t count = batch_count(&found->table);
    Arena *arena = speaker->arena;
    if (found->outliers == 0)
        return say(arena, "No unusual %s among %s", batch_noun(plan)->one, say_count(arena, count));
    return say(arena, "%s among %s", say_batches(plan, found->outliers, "unusual ", arena),
               say_count(arena, count));
}

const char *story_batch_fault(const Speaker *speaker, const BatchFault *fault) {
    const BatchTable *table = &speaker->findings->batches->table;
    const BatchPlan *plan = &table->plan;
    const Batch *worst = batch_at(table, fault->worst);
    Arena *arena = speaker->arena;
    const char *text = say_deviation(plan, &fault->typical, arena);
    if (fault->typical.feature.kind == FEATURE_DURATION &&
        *text) /* it starts with "the" or "step" */
        text = say(arena, "%c%s", *text - 'a' + 'A', text + 1);
    if (fault->batches == 1)
        return say(arena, "%s: %s", text, say_batch(plan, worst, arena));
    return say(arena, "%s: %s, worst %s", text, say_batches(plan, fault->batches, "", arena),
               text_printable(arena, batch_name(plan, worst, arena)));
}

const char *story_batch_rule(const Speaker *speaker, const BatchFault *fault) {
    const BatchNoun *noun = batch_noun(&speaker->findings->batches->table.plan);
    return fault->rule.condition_count > 0 ? story_rule_over(speaker, &fault->rule, noun->many)
                                           : "";
}

const char *story_partial_batches(const Speaker *speaker) {
    const BatchFindings *found = speaker->findings->batches;
    const BatchTable *table = &found->table;
    if (found->partial == 0)
        return "";
    const char *names[2];
    for (int i = 0; i < found->partial; i++) {
        int64_t index = found->ranking[batch_count(table) - found->partial + i];
        names[i] = say_batch(&table->plan, batch_at(table, index), speaker->arena);
    }
    return say(speaker->arena, "Partial, and so not judged: %s.",
               say_list(speaker->arena, names, (int)found->partial, found->partial));
}

const char *story_batch_suggestion(const Speaker *speaker) {
    const char *column = speaker->findings->batch_column;
    if (!column)
        return "";
    const char *name = text_printable(speaker->arena, column);
    const char *quote = strchr(name, ' ') ? "'" : "";
    return say(speaker->arena, "%s seems to number the %s; --batch %s%s%s judges each as a whole.",
               name, batch_noun_in(column)->many, quote, name, quote);
}

const char *story_batch_basis(const BatchPlan *plan, Arena *arena) {
    const char *parts =
        plan->step_column == NONE
            ? say(arena, "%d equal parts", plan->phases)
            : say(arena, "the %d steps of the column %s", plan->phases,
                  text_printable(arena, plan->schema->columns[plan->step_column].name));
    return say(arena, "Each %s is compared with those most like it, on %s in %s.",
               batch_noun(plan)->one, say_counted(arena, plan->sensor_count, "sensor"), parts);
}
