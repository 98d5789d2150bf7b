#include "output/batches.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "output/csv_field.h"
#include "output/story_batches.h"

enum { FIGURE_DIGITS = 6, DRAIN_BYTES = 1 << 16 };

static void put_field(Buffer *text, const char *value) {
    size_t room = CSV_FIELD_SIZE(strlen(value));
    char *start = buffer_extend(text, room);
    if (start)
        text->size -= room - (size_t)(put_csv_field(start, value) - start);
    text_put(text, ",");
}

static void put_cause(const BatchPlan *plan, const Deviation *cause, Arena *arena, Buffer *text) {
    put_field(text, batch_cause_name(plan, cause->feature));
    put_field(text, batch_phase_name(plan, cause->feature.phase, arena));
    text_format(text, "%s,%s,%s,", feature_kind_name(cause->feature.kind),
                say_number(arena, cause->value, FIGURE_DIGITS),
                say_number(arena, cause->expected, FIGURE_DIGITS));
}

void output_batch_line(const Speaker *speaker, const BatchPlan *plan, const Batch *batch,
                       const BatchVerdict *verdict, int fault, Buffer *text) {
    Arena *arena = speaker->arena;
    put_field(text, batch_name(plan, batch, arena));
    text_format(text, "%" PRId64 ",%" PRId64 ",%s,%d,", batch->first_row + 1, batch->last_row + 1,
                say_number(arena, verdict->score, FIGURE_DIGITS), verdict->outlier);
    if (verdict->score > 0)
        put_cause(plan, &verdict->cause, arena, text);
    else
        text_put(text, ",,,,,");
    text_format(text, "%d,%s,%s,%s\n", verdict->partial,
                fault == NONE ? "" : say(arena, "%d", fault + 1),
                say_timestamp(speaker, batch->start), say_timestamp(speaker, batch->end));
    text->failed |= arena->failed;
}

bool output_batches(const Subject *subject, const Sink *sink, Error *error) {
    const BatchFindings *found = subject->findings->batches;
    if (!found)
        return FAIL(error, ASTRAY_BAD_USAGE,
                    "--batches needs --batch, or a model that was fitted with it");
    Buffer text = {0};
    text_put(&text, BATCHES_HEADER);
    bool ok = true;
    for (int64_t i = 0; ok && i < batch_count(&found->table); i++) {
        Arena arena = {0};
        Speaker speaker = speaker_for(subject->findings, &arena);
        output_batch_line(&speaker, &found->table.plan, batch_at(&found->table, i),
                          &found->verdicts[i], found->fault_of[i], &text);
        arena_free(&arena);
        ok = text.size < DRAIN_BYTES || sink_drain(sink, &text, error);
    }
    ok = ok && sink_drain(sink, &text, error);
    buffer_free(&text);
    return ok;
}
