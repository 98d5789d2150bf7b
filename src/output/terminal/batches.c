/* The terminal's pages about batches. */
#include <inttypes.h>

#include "base/text.h"
#include "output/alarms.h"
#include "output/batches.h"
#include "output/story/batches.h"
#include "output/terminal/grid.h"

/* What fits on one screen; the JSON has the rest. */
enum { SHOWN_FAULTS = 6, SHOWN_ORDINARY = 3, SHOWN_FEATURES = 12, SCORE_DIGITS = 3 };

static void put_faults(const Speaker *speaker, Buffer *text) {
    const BatchFindings *found = speaker->findings->batches;
    int shown = found->fault_count <= SHOWN_FAULTS + 1 ? found->fault_count : SHOWN_FAULTS;
    int64_t left = found->outliers;
    for (int k = 0; k < shown; k++) {
        const char *rule = story_batch_rule(speaker, &found->faults[k]);
        text_format(text, "%d. %s\n", k + 1, story_batch_fault(speaker, &found->faults[k]));
        if (*rule)
            text_format(text, "   %s\n", rule);
        left -= found->faults[k].batches;
    }
    if (left > 0)
        text_format(text, "And %s: %s. --batches lists them.\n",
                    say_counted(speaker->arena, found->fault_count - shown, "lesser fault"),
                    say_batches(&found->table.plan, left, "", speaker->arena));
}

static void put_leaders(const Speaker *speaker, Buffer *text) {
    const BatchFindings *found = speaker->findings->batches;
    const BatchPlan *plan = &found->table.plan;
    for (int64_t i = 0; i < MIN(SHOWN_ORDINARY, batch_count(&found->table) - found->partial); i++) {
        int64_t index = found->ranking[i];
        text_format(text, "%s  %s: %s\n", i ? "" : "The most unusual, though within the limit:\n",
                    say_batch(plan, batch_at(&found->table, index), speaker->arena),
                    story_batch(plan, &found->verdicts[index], speaker->arena));
    }
}

void output_batch_summary(const Speaker *speaker, Buffer *text) {
    const Findings *findings = speaker->findings;
    const char *partial = story_partial_batches(speaker);
    text_format(text, "%s\n\n", story_batch_headline(speaker));
    if (findings->has_own_alarms)
        text_format(text, "%s\n\n", story_alarms(speaker));
    if (findings->batches->outliers > 0)
        put_faults(speaker, text);
    else
        put_leaders(speaker, text);
    text_format(text, "\n%s%s%s\n", partial, *partial ? "\n" : "",
                story_batch_basis(&findings->batches->table.plan, speaker->arena));
    if (findings->outliers > 0)
        text_format(text, "Taken one by one, %s out; --rows and --events list them.\n",
                    say(speaker->arena, "%s %s",
                        say_counted(speaker->arena, findings->outliers, "row"),
                        agreeing(findings->outliers, "stands", "stand")));
}

static void put_features(const BatchPlan *plan, const BatchDetail *detail, Arena *arena,
                         Buffer *text) {
    static const GridColumn heads[] = {{"sensor", false}, {"phase", false},   {"kind", false},
                                       {"value", true},   {"expected", true}, {"score", true}};
    Grid grid = {heads, COUNT_OF(heads), {0}};
    for (int k = 0; k < MIN(detail->count, SHOWN_FEATURES); k++) {
        const Deviation *one = &detail->deviations[k];
        Feature feature = one->feature;
        int digits = digits_to_tell_apart(one->value, one->expected);
        const char *cells[] = {
            feature.sensor == NONE ? "" : text_printable(arena, batch_cause_name(plan, feature)),
            text_printable(arena, batch_phase_name(plan, feature.phase, arena)),
            feature_kind_name(feature.kind),
            say_number(arena, one->value, digits),
            say_number(arena, one->expected, digits),
            say_number(arena, one->score, SCORE_DIGITS)};
        grid_add_row(&grid, cells);
    }
    grid_finish(&grid, text);
}

void output_batch_explanation(const Speaker *speaker, const BatchDetail *detail, Buffer *text) {
    const BatchFindings *found = speaker->findings->batches;
    const BatchPlan *plan = &found->table.plan;
    const Batch *batch = batch_at(&found->table, detail->index);
    const BatchVerdict *verdict = &found->verdicts[detail->index];
    Arena *arena = speaker->arena;
    text_format(text, "Rows %" PRId64 " to %" PRId64 " are %s", batch->first_row + 1,
                batch->last_row + 1, say_batch(plan, batch, arena));
    if (verdict->partial) {
        text_format(text, ", which is partial: %s.\n", story_batch(plan, verdict, arena));
        return;
    }
    if (verdict->outlier)
        text_format(text, ", which is unusual: %s.\n", story_batch(plan, verdict, arena));
    else
        text_put(text, ", which is not unusual.\n");
    text_format(text, "Score %s, against a limit of %s.\n\n",
                say_number(arena, verdict->score, SCORE_DIGITS),
                say_number(arena, found->reference.limit, SCORE_DIGITS));
    put_features(plan, detail, arena, text);
    text_format(text, "\nExpected is what similar %s and the other sensors imply.\n",
                batch_noun(plan)->many);
}
