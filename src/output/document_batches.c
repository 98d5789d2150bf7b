/* Batches in the JSON, which docs/batches.md describes. */
#include "output/batches.h"
#include "output/story_batches.h"

/* The JSON is held whole, so it lists only the most unusual; --batches has them all. */
enum { MOST_LISTED = 1000 };

static void put_deviation(Document *document, const Deviation *deviation) {
    const BatchPlan *plan = &document->speaker.findings->batches->table.plan;
    Json *json = &document->json;
    json_put_text(json, "cause", batch_cause_name(plan, deviation->feature));
    json_put_text(json, "phase",
                  batch_phase_name(plan, deviation->feature.phase, &document->arena));
    json_put_text(json, "kind", feature_kind_name(deviation->feature.kind));
    document_put_estimate(document, "value", deviation->value);
    document_put_estimate(document, "expected", deviation->expected);
}

void document_put_batch(Document *document, int64_t index) {
    const BatchFindings *found = document->speaker.findings->batches;
    const BatchPlan *plan = &found->table.plan;
    const Batch *batch = batch_at(&found->table, index);
    const BatchVerdict *verdict = &found->verdicts[index];
    Json *json = &document->json;
    json_put_text(json, "batch", batch_name(plan, batch, &document->arena));
    document_put_stretch(document, batch->first_row, batch->last_row, batch->start, batch->end);
    document_put_estimate(document, "score", verdict->score);
    json_put_flag(json, "outlier", verdict->outlier);
    json_put_flag(json, "partial", verdict->partial);
    document_put_place(document, "fault", found->fault_of[index]);
    if (verdict->score > 0)
        put_deviation(document, &verdict->cause);
    json_put_text(json, "text", story_batch(plan, verdict, &document->arena));
}

static void put_rule(Document *document, const BatchFault *fault) {
    Json *json = &document->json;
    json_open_object(json, "rule");
    json_open_array(json, "conditions");
    for (int i = 0; i < fault->rule.condition_count; i++)
        document_put_condition(document, &fault->rule.conditions[i]);
    json_close(json);
    document_put_estimate(document, "precision", fault->rule.precision);
    document_put_estimate(document, "recall", fault->rule.recall);
    json_put_text(json, "text", story_batch_rule(&document->speaker, fault));
    json_close(json);
}

static void put_fault(Document *document, const BatchFault *fault) {
    const BatchTable *table = &document->speaker.findings->batches->table;
    Json *json = &document->json;
    json_open_object(json, NULL);
    put_deviation(document, &fault->typical);
    json_put_count(json, "batches", fault->batches);
    json_put_text(json, "worst",
                  batch_name(&table->plan, batch_at(table, fault->worst), &document->arena));
    json_put_text(json, "text", story_batch_fault(&document->speaker, fault));
    if (fault->rule.condition_count > 0)
        put_rule(document, fault);
    json_close(json);
}

void document_add_batches(Document *document) {
    const Findings *findings = document->speaker.findings;
    const BatchFindings *found = findings->batches;
    Json *json = &document->json;
    if (findings->batch_column)
        json_put_text(json, "suggested_batch", findings->batch_column);
    if (!found)
        return;
    json_open_object(json, "batches");
    json_put_text(json, "by", found->table.plan.by);
    document_put_column(document, "step_column", found->table.plan.step_column);
    json_put_count(json, "count", batch_count(&found->table));
    json_put_count(json, "outliers", found->outliers);
    json_put_count(json, "partial", found->partial);
    document_put_estimate(document, "limit", found->reference.limit);
    json_put_text(json, "headline", story_batch_headline(&document->speaker));
    json_open_array(json, "faults");
    for (int k = 0; k < found->fault_count; k++)
        put_fault(document, &found->faults[k]);
    json_close(json);
    json_open_array(json, "ranking");
    for (int64_t i = 0; i < MIN(batch_count(&found->table), MOST_LISTED); i++) {
        json_open_object(json, NULL);
        document_put_batch(document, found->ranking[i]);
        json_close(json);
    }
    json_close(json);
    json_close(json);
}

bool output_batch_explanation_json(const Subject *subject, const Sink *sink, Error *error) {
    const BatchDetail *detail = subject->explanation->batch;
    Document document;
    Json *json = &document.json;
    document_begin(&document, subject);
    document_put_batch(&document, detail->index);
    document_put_estimate(&document, "limit", subject->findings->batches->reference.limit);
    json_open_array(json, "features");
    for (int k = 0; k < detail->count; k++) {
        json_open_object(json, NULL);
        put_deviation(&document, &detail->deviations[k]);
        document_put_estimate(&document, "score", detail->deviations[k].score);
        json_close(json);
    }
    json_close(json);
    return document_end(&document, true, sink, error);
}
