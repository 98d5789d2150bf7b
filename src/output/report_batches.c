/* The charts of the most unusual batches. */
#include "engine/batch_inspect.h"
#include "output/batches.h"
#include "output/report.h"
#include "output/story_batches.h"

/* Each chart rereads a dozen batches. */
enum { CHARTED_LEADERS = 30, CHARTED_FAULTS = 10 };

static void put_series(Document *document, const char *key, const double *values, int count) {
    json_open_array(&document->json, key);
    for (int k = 0; k < count; k++)
        document_put_estimate(document, NULL, values[k]);
    json_close(&document->json);
}

static void put_phases(Document *document, const BatchPlan *plan, const BatchTrace *trace) {
    Json *json = &document->json;
    json_open_array(json, "phases");
    for (int k = 0; k < trace->count; k++) {
        if (k > 0 && trace->phases[k] == trace->phases[k - 1])
            continue;
        json_open_object(json, NULL);
        json_put_text(json, "name", batch_phase_name(plan, trace->phases[k], &document->arena));
        json_put_number(json, "from", trace->places[k]);
        json_close(json);
    }
    json_close(json);
}

static bool put_chart(Document *document, const Subject *subject, int64_t index, Error *error) {
    BatchTrace trace;
    if (!analysis_trace_batch(subject->analysis, index, &trace, error))
        return false;
    json_open_object(&document->json, NULL);
    document_put_batch(document, index);
    document_put_column(document, "column", trace.column);
    put_phases(document, &subject->findings->batches->table.plan, &trace);
    put_series(document, "places", trace.places, trace.count);
    put_series(document, "values", trace.values, trace.count);
    put_series(document, "lows", trace.lows, trace.count);
    put_series(document, "highs", trace.highs, trace.count);
    json_close(&document->json);
    return true;
}

static bool leads_a_fault(const BatchFindings *found, int64_t index) {
    int fault = found->fault_of[index];
    return fault != NONE && fault < CHARTED_FAULTS && found->faults[fault].worst == index;
}

bool report_add_batches(Document *document, const Subject *subject, Error *error) {
    const BatchFindings *found = subject->findings->batches;
    if (!found)
        return true;
    Json *json = &document->json;
    const BatchPlan *plan = &found->table.plan;
    json_open_object(json, "batch_plots");
    json_put_text(json, "one", batch_noun(plan)->one);
    json_put_text(json, "many", batch_noun(plan)->many);
    json_put_text(json, "basis", story_batch_basis(plan, &document->arena));
    json_put_text(json, "partial", story_partial_batches(&document->speaker));
    json_open_array(json, "charts");
    for (int64_t i = 0; i < batch_count(&found->table) - found->partial; i++)
        if ((i < CHARTED_LEADERS || leads_a_fault(found, found->ranking[i])) &&
            !put_chart(document, subject, found->ranking[i], error))
            return false;
    json_close(json);
    json_close(json);
    return true;
}
