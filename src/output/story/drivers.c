#include "output/story/drivers.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "explain/drivers.h"
#include "output/story/batches.h"
#include "output/story/story.h"

enum { SIZE_DIGITS = 2 };

double lag_seconds(const Findings *findings, int lag) {
    const Schema *schema = &findings->source->schema;
    bool in_seconds = has_clock(schema) || (schema->time != NONE &&
                                            strcmp(schema->columns[schema->time].unit, "s") == 0);
    return in_seconds ? lag * findings->step : NAN;
}

const char *story_lag(const Speaker *speaker, int lag) {
    double seconds = lag_seconds(speaker->findings, lag);
    return say(speaker->arena, "%s earlier",
               isnan(seconds) ? say_counted(speaker->arena, lag, "row")
                              : say_duration(speaker->arena, seconds));
}

Speaker speaker_for_drivers(const Speaker *speaker) {
    const Schema *features = speaker->findings->target.features;
    return (Speaker){speaker->findings, features ? features : speaker->schema, speaker->arena};
}

/* NULL unless the column is one of the batches' features. */
static const BatchPlan *plan_behind(const Speaker *speaker, int column) {
    if (speaker->schema != speaker->findings->target.features)
        return NULL;
    const BatchPlan *plan = &speaker->findings->batches->table.plan;
    return column < linked_feature_count(plan) ? plan : NULL;
}

const char *driver_phase_name(const Speaker *speaker, int column) {
    const BatchPlan *plan = plan_behind(speaker, column);
    return plan ? batch_phase_name(plan, feature_at(plan, column).phase, speaker->arena) : NULL;
}

static const char *say_name(const Speaker *speaker, int column) {
    const BatchPlan *plan = plan_behind(speaker, column);
    if (!plan)
        return say_column(speaker, column);
    return say(speaker->arena, "%s %s", say_column(speaker, column),
               say_where(plan, feature_at(plan, column).phase, speaker->arena));
}

static const char *say_copies(const Speaker *speaker, const Driver *driver) {
    enum { SHOWN = 3 };
    const char *names[SHOWN] = {0};
    for (int k = 0; k < MIN(driver->copy_count, SHOWN); k++)
        names[k] = say_name(speaker, driver->copies[k]);
    return say_list(speaker->arena, names, MIN(driver->copy_count, SHOWN), driver->copy_count);
}

/* "3 g more", or for a condition "12 points more often". */
static const char *say_effect(const Speaker *speaker, double size) {
    int column = speaker->findings->target.column;
    Speaker table = speaker_for(speaker->findings, speaker->arena);
    const char *way = size > 0 ? "more" : "less";
    if (column != NONE)
        return say(speaker->arena, "%s %s", say_quantity(&table, column, fabs(size), SIZE_DIGITS),
                   way);
    return say(speaker->arena, "%s percentage points %s often",
               say_number(speaker->arena, 100 * fabs(size), SIZE_DIGITS), way);
}

/* The column, and the readings that the effect is stated for. */
static const char *say_subject(const Speaker *speaker, const Driver *driver) {
    Arena *arena = speaker->arena;
    int j = driver->column;
    const char *name = say_name(speaker, j);
    switch (driver->shape) {
    case SHAPE_THRESHOLD:
        return say(arena, "%s above %s", name, say_quantity(speaker, j, driver->low, 0));
    case SHAPE_RANGE:
        return say(arena, "%s between %s and %s", name, say_cell(speaker, j, driver->low, 0),
                   say_quantity(speaker, j, driver->high, 0));
    case SHAPE_CATEGORY:
        return say(arena, "%s = %s", name, say_cell(speaker, j, driver->high, 0));
    default:
        return name;
    }
}

/* A slope is given for a power of ten that the column really moves by. */
static const char *say_slope(const Speaker *speaker, const Driver *driver) {
    double span = driver->points[driver->point_count - 1].value - driver->points[0].value;
    double unit = span > 0 ? pow(10, floor(log10(span / 2))) : 1;
    return say(speaker->arena, "%s for each rise of %s", say_effect(speaker, driver->size * unit),
               say_quantity(speaker, driver->column, unit, 1));
}

static const char *say_outcome(const Speaker *speaker, const Driver *driver) {
    const char *effect = say_effect(speaker, driver->size);
    switch (driver->shape) {
    case SHAPE_SLOPE:
        return say_slope(speaker, driver);
    case SHAPE_RANGE:
        return say(speaker->arena, "%s than outside that range", effect);
    case SHAPE_CATEGORY:
        return say(speaker->arena, "%s than with %s", effect,
                   say_cell(speaker, driver->column, driver->low, 0));
    default:
        return effect;
    }
}

static const char *say_share(Arena *arena, const Driver *driver) {
    const char *share = say_percent(arena, driver->share);
    if (!(driver->share_alone > driver->share))
        return share;
    return say(arena, "%s, or %s by itself", share, say_percent(arena, driver->share_alone));
}

const char *story_driver(const Speaker *speaker, const Driver *driver) {
    Arena *arena = speaker->arena;
    const char *text =
        say(arena, "%s%s%s: %s (%s)", say_subject(speaker, driver), driver->lag ? ", " : "",
            driver->lag ? story_lag(speaker, driver->lag) : "", say_outcome(speaker, driver),
            say_share(arena, driver));
    if (driver->copy_count == 0)
        return text;
    return say(arena, "%s; %s %s with it", text, say_copies(speaker, driver),
               agreeing(driver->copy_count, "moves", "move"));
}

const char *story_no_drivers(const Speaker *speaker) {
    const Findings *findings = speaker->findings;
    const TargetFindings *target = &findings->target;
    Arena *arena = speaker->arena;
    if (!target->text || target->drivers.count > 0 ||
        story_find_rule(findings, RULE_FOR_TARGET, NONE))
        return "";
    if ((findings->batches ? target->tested_batches : target->tested) < FEWEST_FOR_DRIVERS)
        return say(arena, "That is too few to find a pattern: it takes %d tested %s.",
                   FEWEST_FOR_DRIVERS,
                   findings->batches ? batch_noun(&findings->batches->table.plan)->many : "rows");
    if (target->column == NONE && findings->in_order && target->spells <= FEWEST_FOR_PATTERN)
        return say(arena, "That is only %s: too few to confirm a rule.",
                   say_counted(arena, target->spells, "spell"));
    if (target->column == NONE && target->rows < FEWEST_FOR_RULE)
        return "That is too few to find a pattern.";
    return "No pattern found.";
}

static const char *say_sign(const Speaker *speaker, const Driver *sign) {
    Arena *arena = speaker->arena;
    int j = sign->column;
    bool rises = sign->size > 0;
    const char *state = rises ? "high" : "low";
    if (sign->shape == SHAPE_CATEGORY)
        state = say_cell(speaker, j, sign->high, 0);
    else if (sign->shape == SHAPE_THRESHOLD)
        state = say(arena, "%s %s", rises ? "above" : "at most",
                    say_quantity(speaker, j, sign->low, 0));
    else if (sign->shape == SHAPE_RANGE)
        state = say(arena, "%s %s to %s", rises ? "within" : "outside",
                    say_cell(speaker, j, sign->low, 0), say_quantity(speaker, j, sign->high, 0));
    return say(arena, "%s is %s, %s", say_column(speaker, j), state, story_lag(speaker, sign->lag));
}

const char *story_early_signs(const Speaker *speaker, int fault) {
    if (fault >= FAULTS_WITH_SIGNS || speaker->findings->early_signs[fault].count == 0)
        return "";
    const DriverList *signs = &speaker->findings->early_signs[fault];
    const char *text = "Before its events:";
    for (int k = 0; k < signs->count; k++)
        text = say(speaker->arena, "%s %s%s", text, say_sign(speaker, &signs->items[k]),
                   k + 1 < signs->count ? ";" : ".");
    return text;
}

const char *story_join(const Speaker *speaker) {
    Arena *arena = speaker->arena;
    const Join *join = speaker->findings->source->join;
    if (!join)
        return "";
    const char *text =
        say(arena, "%s of the %s in %s matched a row.", say_count(arena, join->matched),
            say_counted(arena, join->results, "result"), text_printable(arena, join->name));
    if (join->superseded == 0)
        return text;
    return say(arena, "%s Another %s gave way to a later result for the same row.", text,
               say_count(arena, join->superseded));
}
