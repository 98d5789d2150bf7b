#include "output/frames_batches.h"

#include "output/story_batches.h"

#define DEVIATION                                                                                  \
    FIELD("cause", TEXT), FIELD("phase", TEXT), FIELD("kind", TEXT), FIELD("value", NUMBER),       \
        FIELD("expected", NUMBER)

const Field batch_fields[] = {
    FIELD("batch", TEXT),   STRETCH,   FIELD("score", NUMBER),   FIELD("outlier", FLAG),
    FIELD("partial", FLAG), DEVIATION, OPTIONAL("fault", COUNT), {0}};
const Field batch_fault_fields[] = {FIELD("fault", COUNT),
                                    DEVIATION,
                                    FIELD("batches", COUNT),
                                    FIELD("worst", TEXT),
                                    FIELD("text", TEXT),
                                    FIELD("rule", TEXT),
                                    {0}};
const Field batch_feature_fields[] = {DEVIATION, FIELD("score", NUMBER), {0}};

static void put_deviation(Frame *frame, const Speaker *speaker, const Deviation *deviation) {
    const BatchPlan *plan = &speaker->findings->batches->table.plan;
    frame_put_text(frame, "cause", batch_cause_name(plan, deviation->feature));
    frame_put_text(frame, "phase",
                   batch_phase_name(plan, deviation->feature.phase, speaker->arena));
    frame_put_text(frame, "kind", feature_kind_name(deviation->feature.kind));
    frame_put_estimate(frame, "value", deviation->value);
    frame_put_estimate(frame, "expected", deviation->expected);
}

void frame_add_batches(Frame *frame, const Speaker *speaker) {
    const BatchFindings *found = speaker->findings->batches;
    for (int64_t i = 0; i < batch_count(&found->table); i++) {
        const Batch *batch = batch_at(&found->table, i);
        const BatchVerdict *verdict = &found->verdicts[i];
        frame_add_row(frame);
        frame_put_text(frame, "batch", batch_name(&found->table.plan, batch, speaker->arena));
        frame_put_stretch(frame, batch->first_row, batch->last_row, batch->start, batch->end);
        frame_put_estimate(frame, "score", verdict->score);
        frame_put_number(frame, "outlier", verdict->outlier);
        frame_put_number(frame, "partial", verdict->partial);
        frame_put_place(frame, "fault", found->fault_of[i]);
        if (verdict->score > 0)
            put_deviation(frame, speaker, &verdict->cause);
    }
}

void frame_add_batch_faults(Frame *frame, const Speaker *speaker) {
    const BatchFindings *found = speaker->findings->batches;
    for (int k = 0; k < found->fault_count; k++) {
        const BatchFault *fault = &found->faults[k];
        const Batch *worst = batch_at(&found->table, fault->worst);
        frame_add_row(frame);
        frame_put_place(frame, "fault", k);
        put_deviation(frame, speaker, &fault->typical);
        frame_put_count(frame, "batches", fault->batches);
        frame_put_text(frame, "worst", batch_name(&found->table.plan, worst, speaker->arena));
        frame_put_text(frame, "text", story_batch_fault(speaker, fault));
        if (fault->rule.condition_count > 0)
            frame_put_text(frame, "rule", story_batch_rule(speaker, fault));
    }
}

void frame_add_batch_features(Frame *frame, const Speaker *speaker, const BatchDetail *detail) {
    for (int k = 0; k < detail->count; k++) {
        frame_add_row(frame);
        put_deviation(frame, speaker, &detail->deviations[k]);
        frame_put_estimate(frame, "score", detail->deviations[k].score);
    }
}
