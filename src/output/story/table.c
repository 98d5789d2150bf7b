/* The sentences about the table as a whole. */
#include "output/story/story.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/text.h"
#include "output/story/batches.h"

enum { MOST_NAMED = 3 };

/* Above this share of outliers, a poor model is a likelier reason than a faulty machine. */
static const double SUSPICIOUS_SHARE = 0.1;

static double share_of_rows(const Findings *findings, int64_t count) {
    return (double)count / (double)MAX(findings->rows, 1);
}

const char *story_table(const Speaker *speaker) {
    Arena *arena = speaker->arena;
    const Findings *findings = speaker->findings;
    const char *rows = say_counted(arena, findings->rows, "row");
    if (findings->rows < findings->source->rows)
        rows = say(arena, "%s of %s", say_count(arena, findings->rows),
                   say_counted(arena, findings->source->rows, "row"));
    const char *size =
        say(arena, "%s, %s", rows, say_counted(arena, speaker->schema->width, "column"));
    return say_joined(arena, size, ", ", say_period(speaker));
}

const char *story_chance(const Speaker *speaker) {
    double rows = findings_false_alarms(speaker->findings);
    if (rows < 1)
        return "chance would flag less than one";
    return say(speaker->arena, "chance would flag about %s",
               say_count(speaker->arena, llround(number_round(rows, 2))));
}

static const char *say_lasting(const Findings *findings, Arena *arena) {
    return say(arena, "%s %s unlike the rest of the log",
               findings->quiet_events == 1
                   ? "one stretch"
                   : say(arena, "%s stretches", say_count(arena, findings->quiet_events)),
               agreeing(findings->quiet_events, "is", "are"));
}

const char *story_headline(const Speaker *speaker) {
    Arena *arena = speaker->arena;
    const Findings *findings = speaker->findings;
    if (findings->baseline && findings->fault_count == 0 && findings_lack_a_sensor(findings))
        return "A sensor is dead or stuck: see its health below. The other readings show no "
               "change.";
    if (findings->fault_count == 0 && findings->has_own_alarms)
        return "These rows alone show no fault, but there is an alarm.";
    if (findings->outliers == findings->chance_rows && findings->fault_count > 0)
        return say(arena, "No single row stands out%s, but %s.",
                   findings->outliers > 0 ? " much" : "", say_lasting(findings, arena));
    if (findings->outliers == 0 && findings->model->rank == 0)
        return "No outliers: no sensor varies, so there is nothing to judge the rows by.";
    if (findings->outliers == 0)
        return findings->baseline ? "No outliers: every row is in keeping with the baseline."
                                  : "No outliers: no row stands out from the rest.";
    if (findings->chance_rows == findings->outliers && !findings->baseline)
        return say(arena, "No clear fault: %s just over the limit, and only briefly.",
                   say(arena, "%s %s", say_counted(arena, findings->outliers, "row"),
                       agreeing(findings->outliers, "is", "are")));
    if (findings->chance_rows == findings->outliers)
        return say(arena, "No sign of a change: chance can account for the %s just over the limit.",
                   say_counted(arena, findings->outliers, "row"));
    const char *rows = say(arena, "%s (%s)", say_counted(arena, findings->outliers, "outlier row"),
                           say_percent(arena, share_of_rows(findings, findings->outliers)));
    if (findings->in_order && findings->outliers > 1)
        rows = say(arena, "%s in %s", rows,
                   say_counted(arena, findings->events.count - findings->quiet_events, "event"));
    if (findings->baseline)
        rows = say(arena, "%s, where %s", rows, story_chance(speaker));
    return findings->quiet_events > 0
               ? say(arena, "%s, and %s %s", rows, say_count(arena, findings->quiet_events),
                     agreeing(findings->quiet_events, "unusual stretch", "unusual stretches"))
               : rows;
}

/* Against a baseline, many outliers are news of the machine rather than of the model. An upset is
 * nothing to learn, unless a set-point began it. */
static const char *say_change(const Speaker *speaker, const char *between) {
    const Findings *findings = speaker->findings;
    const Fault *first = findings->faults;
    if (findings->fault_count == 0 || findings->rows < FEWEST_FOR_ORDER ||
        (story_is_upset(first) && !first->sequence.items->is_setting))
        return "";
    const char *when = "";
    /* A fault that came and went before its worst event has no one start. */
    if (findings->in_order && story_is_lasting(findings, first) &&
        first->first_row == first->worst.first_row)
        when = say(speaker->arena, " from %s",
                   say_moment(speaker, first->worst.first_row, first->worst.start));
    return say(speaker->arena,
               "Something differs from the baseline%s.%sIf the change was meant, learn a baseline "
               "that includes it.",
               when, between);
}

/* A baseline that ends at a time or, without one, after so many rows. Where the time is a plain
 * number, it could be taken for a row. */
static const char *say_baseline_until(const Speaker *speaker, int64_t rows, double time) {
    Arena *arena = speaker->arena;
    const char *bound =
        isnan(time) ? say_number(arena, (double)rows, 0) : say_timestamp(speaker, time);
    const char *option = say(arena, "--baseline '..%s'", bound);
    if (has_clock(speaker->schema))
        return option;
    return say(arena, "%s (up to %s %s)", option,
               isnan(time) ? "row" : say(arena, "%s =", say_column(speaker, speaker->schema->time)),
               bound);
}

static const char *say_remedy(const Speaker *speaker, const char *between) {
    const Findings *findings = speaker->findings;
    const Fault *first = findings->faults;
    Event early = story_before_step(first);
    int64_t onset = findings->in_order ? first->worst.first_row : first->first_row;
    if (findings->gaps == GAPS_CLASSIC || findings->model->method == METHOD_CLASSIC)
        return say(
            speaker->arena,
            "so the model may not fit.%sThe classic methods flag many ordinary rows; try the "
            "defaults.",
            between);
    if (story_is_step(findings, first))
        return say(speaker->arena,
                   "so the model may not fit: it takes what most rows do for normal.%sIf the early "
                   "rows are the good ones, the fault is in all that follows them: use %s.",
                   between, say_baseline_until(speaker, early.last_row + 1, early.end));
    if (story_is_lasting(findings, first))
        return say(speaker->arena,
                   "most in one stretch: check what changed at %s.%sIf that was meant, the model "
                   "may not fit; scan the rest with --from or --to.",
                   say_moment(speaker, onset, findings->in_order ? first->worst.start : NAN),
                   between);
    return say(
        speaker->arena,
        "so the model may not fit.%sIf the table mixes recipes or states, name their column "
        "with --by or choose one with --where.%sIf a suspect is no sensor, leave it out with "
        "--ignore.",
        between, between);
}

const char *story_advice(const Speaker *speaker, const char *between) {
    const Findings *findings = speaker->findings;
    if (share_of_rows(findings, findings->outliers) <= SUSPICIOUS_SHARE || findings->outliers == 1)
        return "";
    if (findings->baseline)
        return say_change(speaker, between);
    return say(speaker->arena, "Over a tenth of the rows are flagged, %s",
               say_remedy(speaker, between));
}

const char *story_shifts(const Speaker *speaker) {
    const Findings *findings = speaker->findings;
    Shift shift;
    if (*story_advice(speaker, " ") || findings->fault_count == 0 ||
        !story_shift(findings, findings->faults, &shift))
        return "";
    return say(speaker->arena, "To judge the rest against the time before %s changed, use %s.",
               say_column(speaker, shift.column),
               say_baseline_until(speaker, shift.row, shift.time));
}

const char *story_order(const Speaker *speaker) {
    const Findings *findings = speaker->findings;
    if (findings->in_order || findings->unordered || findings->baseline ||
        findings->rows < FEWEST_FOR_ORDER || speaker->schema->time != NONE)
        return "";
    return "There is no time column. If the rows are in time order, --sequence finds milder "
           "events.";
}

const char *story_levels(const Speaker *speaker) {
    Arena *arena = speaker->arena;
    const int64_t *rows = speaker->findings->levels.by_level;
    if (speaker->findings->fault_count == 0 || speaker->findings->outliers == 0)
        return "";
    return say(arena,
               "Outliers by level: %s system (across columns only), %s attribute (in one column "
               "only), %s both.",
               say_count(arena, rows[LEVEL_SYSTEM]), say_count(arena, rows[LEVEL_ATTRIBUTE]),
               say_count(arena, rows[LEVEL_BOTH]));
}

const char *story_levels_meaning(const Speaker *speaker) {
    const Findings *findings = speaker->findings;
    int64_t hidden = findings->levels.by_level[LEVEL_SYSTEM];
    if (findings->outliers < 2 || findings->fault_count == 0)
        return "";
    if (hidden == 0)
        return "Each has a value that stands apart in its own column.";
    if (hidden == findings->outliers)
        return "The column screen alone would miss them all.";
    return say(speaker->arena, "The column screen alone would miss %s of them.",
               say_percent(speaker->arena, (double)hidden / (double)findings->outliers));
}

const char *story_causes(const Speaker *speaker) {
    Arena *arena = speaker->arena;
    const Findings *findings = speaker->findings;
    if (findings->cause_count < 2)
        return "";
    const char *items[MOST_NAMED];
    int shown = MIN(findings->cause_count, MOST_NAMED);
    for (int i = 0; i < shown; i++)
        items[i] = say(arena, "%s (%s)", say_column(speaker, findings->causes[i].column),
                       say_counted(arena, findings->causes[i].rows, "row"));
    return say(arena, "Main suspects: %s.", say_list(arena, items, shown, findings->cause_count));
}

/* The columns that set any mode apart, each mode's most telling one first. */
static const char *say_traits(const Speaker *speaker) {
    const ModelSummary *model = speaker->findings->model;
    int columns[MOST_NAMED], count = 0;
    for (int i = 0; i < MOST_TRAITS * model->mode_count && count < MOST_NAMED; i++) {
        const Mode *mode = &model->modes[i % model->mode_count];
        int trait = i / model->mode_count;
        bool is_new = trait < mode->trait_count;
        for (int k = 0; is_new && k < count; k++)
            is_new = columns[k] != mode->traits[trait].column;
        if (is_new)
            columns[count++] = mode->traits[trait].column;
    }
    return count ? say(speaker->arena, "They differ most in %s.",
                       say_columns(speaker, columns, count))
                 : "";
}

const char *story_modes(const Speaker *speaker) {
    Arena *arena = speaker->arena;
    const Findings *findings = speaker->findings;
    int count = findings->model->mode_count, shown = count <= MOST_NAMED ? count : MOST_NAMED - 1;
    if (count < 2)
        return "";
    const char *items[MOST_NAMED];
    for (int i = 0; i < shown; i++)
        items[i] = say(arena, "%s (%s)", text_printable(arena, findings->model->modes[i].name),
                       say_percent(arena, share_of_rows(findings, findings->mode_rows[i])));
    const char *text =
        say(arena, "%d operating modes: %s.", count, say_list(arena, items, shown, count));
    bool named_by_value = strstr(findings->model->modes[0].name, " = ") != NULL;
    return named_by_value ? say_joined(arena, text, " ", say_traits(speaker)) : text;
}

const char *story_relation(const Speaker *speaker, const Relation *relation) {
    const char *column = say_column(speaker, relation->column);
    if (relation->term_count == 0)
        return say(speaker->arena, "%s hardly varies", column);
    if (relation->term_count > MOST_TERMS)
        return say(speaker->arena, "%s follows from %d others", column, relation->term_count);
    bool plain_sum = true;
    for (int i = 0; i < relation->term_count; i++)
        plain_sum &= fabs(relation->weights[i] - 1) < 0.005;
    const char *verb = !plain_sum                  ? "follows from"
                       : relation->term_count == 1 ? "mirrors"
                                                   : "is the sum of";
    return say(speaker->arena, "%s %s %s", column, verb,
               say_columns(speaker, relation->terms, relation->term_count));
}

/* The classic method takes in counters too. */
static bool is_used_counter(const Findings *findings, int column) {
    for (int k = 0; k < findings->model->column_count; k++)
        if (findings->model->columns[k] == column)
            return findings->screen.columns[column].role == ROLE_COUNTER;
    return false;
}

/* "x is constant", "22 columns are constant" */
static const char *say_role(const Speaker *speaker, Role role, const char *one, const char *many) {
    int count = 0, first[2] = {0};
    for (int j = 0; j < speaker->schema->width; j++)
        if (speaker->findings->screen.columns[j].role == role &&
            !is_used_counter(speaker->findings, j) && count++ < COUNT_OF(first))
            first[count - 1] = j;
    if (count == 0)
        return "";
    const char *subject = count <= COUNT_OF(first) ? say_columns(speaker, first, count)
                                                   : say_counted(speaker->arena, count, "column");
    return say(speaker->arena, "%s %s", subject, agreeing(count, one, many));
}

static const char *say_relations(const Speaker *speaker) {
    const ModelSummary *model = speaker->findings->model;
    if (model->relation_count == 0)
        return "";
    const char *first = story_relation(speaker, &model->relations[0]);
    int more = model->relation_count - 1;
    if (more == 0)
        return first;
    return say(speaker->arena, "%s; %d more %s", first, more,
               agreeing(more, "is derived", "are derived"));
}

const char *story_baseline(const Speaker *speaker) {
    const Findings *findings = speaker->findings;
    if (!findings->baseline)
        return "";
    return say(speaker->arena, "Judged against the baseline %s.",
               text_printable(speaker->arena, findings->baseline));
}

const char *story_model(const Speaker *speaker) {
    Arena *arena = speaker->arena;
    const ModelSummary *model = speaker->findings->model;
    const char *used = say(arena, "Used %s", say_counted(arena, model->rank, "independent signal"));
    if (model->rank < model->column_count)
        used = say(arena, "%s of %s", used, say_count(arena, model->column_count));

    const char *parts[] = {
        say_role(speaker, ROLE_CONSTANT, "is constant", "are constant"),
        say_role(speaker, ROLE_EMPTY, "is empty", "are empty"),
        say_role(speaker, ROLE_COUNTER, "is left out as a counter", "are left out as counters"),
        say_role(speaker, ROLE_TOTAL, "is judged by its increments",
                 "are judged by their increments"),
        say_role(speaker, ROLE_TEXT, "is text", "are text"),
        model->dropped_count ? say(arena, "--drop-correlated left out %s",
                                   say_columns(speaker, model->dropped, model->dropped_count))
                             : "",
        model->drifting_count
            ? say(arena, "%s drifted in the baseline, so only jumps and wide moves count",
                  say_columns(speaker, model->drifting, model->drifting_count))
            : "",
        say_relations(speaker)};
    const char *rest = "";
    for (int i = 0; i < COUNT_OF(parts); i++)
        rest = say_joined(arena, rest, "; ", parts[i]);
    return say(arena, "%s.", say_joined(arena, used, ". ", rest));
}

const char *story_status_text(const Speaker *speaker) {
    Arena *arena = speaker->arena;
    const ReadNotes *notes = &speaker->findings->notes;
    int64_t cells = 0;
    int worst = 0;
    for (int j = 0; j < notes->width; j++) {
        cells += notes->status[j].count;
        worst = notes->status[j].count > notes->status[worst].count ? j : worst;
    }
    if (cells == 0)
        return "";
    return say(
        arena, "%s text in place of a reading, and %s as missing: '%s' in %s%s.",
        say(arena, "%s %s", say_counted(arena, cells, "cell"), agreeing(cells, "holds", "hold")),
        agreeing(cells, "counts", "count"),
        text_printable(arena, notes->status[worst].kinds[0].text), say_column(speaker, worst),
        cells > notes->status[worst].kinds[0].count ? ", among others" : "");
}

const char *story_target(const Speaker *speaker) {
    Arena *arena = speaker->arena;
    const Findings *findings = speaker->findings;
    const TargetFindings *target = &findings->target;
    if (!target->text)
        return "";
    const char *name = text_printable(arena, target->text);
    const char *tested = say_counted(arena, target->tested, "tested row");
    if (target->column != NONE)
        return say(arena, "What goes with %s (%s):", name,
                   findings->batches ? say_batches(&findings->batches->table.plan,
                                                   target->tested_batches, "tested ", arena)
                                     : tested);
    const char *rows = target->tested < findings->rows
                           ? say(arena, "%s of %s", say_count(arena, target->rows), tested)
                           : say_counted(arena, target->rows, "row");
    const char *text =
        say(arena, "Target %s holds in %s (%s)", name, rows,
            say_percent(arena, (double)target->rows / (double)MAX(target->tested, 1)));
    int64_t normal_rows = target->tested - target->tested_outliers;
    if (target->rows == 0 || target->tested_outliers == 0 || normal_rows == 0)
        return say(arena, "%s.", text);
    return say(arena, "%s: in %s of outlier rows, and %s of the rest.", text,
               say_percent(arena, (double)target->outliers / (double)target->tested_outliers),
               say_percent(arena, (double)(target->rows - target->outliers) / (double)normal_rows));
}
