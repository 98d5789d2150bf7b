/* The tables of batches, of their faults, and of one batch's features. */
#include "output/story/batches.h"
#include "output/tables/tables.h"

#define DEVIATION                                                                                  \
    FIELD("cause", TEXT), FIELD("phase", TEXT), FIELD("kind", TEXT), FIELD("value", NUMBER),       \
        FIELD("expected", NUMBER)

static void put_deviation(Frame *frame, const BatchPlan *plan, const Deviation *deviation) {
    frame_put_text(frame, "cause", batch_cause_name(plan, deviation->feature));
    frame_put_text(frame, "phase",
                   batch_phase_name(plan, deviation->feature.phase, frame->speaker.arena));
    frame_put_text(frame, "kind", feature_kind_name(deviation->feature.kind));
    frame_put_estimate(frame, "value", deviation->value);
    frame_put_estimate(frame, "expected", deviation->expected);
}

static const Field batch_fields[] = {
    FIELD("batch", TEXT),   STRETCH,   FIELD("score", NUMBER),   FIELD("outlier", FLAG),
    FIELD("partial", FLAG), DEVIATION, OPTIONAL("fault", COUNT), {0}};

const char *const BATCH_CSV[] = {"batch",   "first_row", "last_row", "score", "outlier",
                                 "cause",   "phase",     "kind",     "value", "expected",
                                 "partial", "fault",     "start",    "end",   NULL};

void add_batch(Frame *frame, const BatchPlan *plan, const Batch *batch, const BatchVerdict *verdict,
               int fault) {
    frame_add_row(frame);
    frame_put_text(frame, "batch", batch_name(plan, batch, frame->speaker.arena));
    frame_put_stretch(frame, batch->first_row, batch->last_row, batch->start, batch->end);
    frame_put_estimate(frame, "score", verdict->score);
    frame_put_number(frame, "outlier", verdict->outlier);
    frame_put_number(frame, "partial", verdict->partial);
    frame_put_place(frame, "fault", fault);
    if (verdict->score > 0)
        put_deviation(frame, plan, &verdict->cause);
}

void add_batch_at(Frame *frame, int64_t index) {
    const BatchFindings *found = frame->speaker.findings->batches;
    add_batch(frame, &found->table.plan, batch_at(&found->table, index), &found->verdicts[index],
              found->fault_of[index]);
}

static bool fill_batches(Frame *frame, const Subject *subject, Error *error) {
    (void)error;
    for (int64_t i = 0; i < batch_count(&subject->findings->batches->table); i++)
        add_batch_at(frame, i);
    return true;
}

const Table BATCH_TABLE = {batch_fields, fill_batches};

static const Field fault_fields[] = {
    FIELD("fault", COUNT),
    DEVIATION,
    FIELD("batches", COUNT),
    FIELD("worst", TEXT),
    FIELD("text", TEXT),
    {.name = "rule", .type = ASTRAY_FIELD_TEXT, .json_name = "rule_text"},
    {0}};

static bool fill_faults(Frame *frame, const Subject *subject, Error *error) {
    (void)error;
    const Speaker *speaker = &frame->speaker;
    const BatchFindings *found = subject->findings->batches;
    for (int k = 0; k < found->fault_count; k++) {
        const BatchFault *fault = &found->faults[k];
        const Batch *worst = batch_at(&found->table, fault->worst);
        frame_add_row(frame);
        frame_put_place(frame, "fault", k);
        put_deviation(frame, &found->table.plan, &fault->typical);
        frame_put_count(frame, "batches", fault->batches);
        frame_put_text(frame, "worst", batch_name(&found->table.plan, worst, speaker->arena));
        frame_put_text(frame, "text", story_batch_fault(speaker, fault));
        if (fault->rule.condition_count > 0)
            frame_put_text(frame, "rule", story_batch_rule(speaker, fault));
    }
    return true;
}

const Table BATCH_FAULT_TABLE = {fault_fields, fill_faults};

static const Field feature_fields[] = {DEVIATION, FIELD("score", NUMBER), {0}};

static bool fill_features(Frame *frame, const Subject *subject, Error *error) {
    (void)error;
    const BatchDetail *detail = subject->explanation->batch;
    for (int k = 0; k < detail->count; k++) {
        frame_add_row(frame);
        put_deviation(frame, &subject->findings->batches->table.plan, &detail->deviations[k]);
        frame_put_estimate(frame, "score", detail->deviations[k].score);
    }
    return true;
}

const Table FEATURE_TABLE = {feature_fields, fill_features};
