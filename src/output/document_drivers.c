/* The parts of the JSON on what goes with an outcome. */
#include "output/document.h"

#include "output/story_drivers.h"

const char *driver_shape_name(DriverShape shape) {
    static const char *const names[] = {[SHAPE_SLOPE] = "slope",
                                        [SHAPE_THRESHOLD] = "threshold",
                                        [SHAPE_RANGE] = "range",
                                        [SHAPE_CATEGORY] = "category"};
    return names[shape];
}

void document_put_lag(Document *document, int lag) {
    json_put_count(&document->json, "lag_rows", lag);
    document_put_estimate(document, "lag_seconds", lag_seconds(document->speaker.findings, lag));
}

static void put_shape(Document *document, const Driver *driver) {
    document_put_column(document, "column", driver->column);
    document_put_lag(document, driver->lag);
    json_put_text(&document->json, "shape", driver_shape_name(driver->shape));
    document_put_estimate(document, "size", driver->size);
    document_put_cell(document, "low", driver->column, driver->low);
    document_put_cell(document, "high", driver->column, driver->high);
    document_put_columns(document, "copies", driver->copies, driver->copy_count);
}

static void put_points(Document *document, const Driver *driver) {
    json_open_array(&document->json, "points");
    for (int i = 0; i < driver->point_count; i++) {
        json_open_object(&document->json, NULL);
        document_put_cell(document, "value", driver->column, driver->points[i].value);
        document_put_estimate(document, "outcome", driver->points[i].outcome);
        json_close(&document->json);
    }
    json_close(&document->json);
}

static void put_join(Json *json, const Join *join) {
    json_open_object(json, "join");
    json_put_count(json, "results", join->results);
    json_put_count(json, "matched", join->matched);
    json_put_count(json, "superseded", join->superseded);
    json_close(json);
}

void document_add_drivers(Document *document) {
    Json *json = &document->json;
    const Findings *findings = document->speaker.findings;
    Speaker table = document->speaker;
    document->speaker = speaker_for_drivers(&table);
    json_open_array(json, "drivers");
    for (int k = 0; k < findings->target.drivers.count; k++) {
        const Driver *driver = &findings->target.drivers.items[k];
        json_open_object(json, NULL);
        put_shape(document, driver);
        json_put_text(json, "phase", driver_phase_name(&document->speaker, driver->column));
        document_put_estimate(document, "share", driver->share);
        json_put_text(json, "text", story_driver(&document->speaker, driver));
        put_points(document, driver);
        json_close(json);
    }
    json_close(json);
    document->speaker = table;
    if (findings->source->join)
        put_join(json, findings->source->join);
}

void document_add_early_signs(Document *document, int fault) {
    Json *json = &document->json;
    const DriverList *signs = document->speaker.findings->early_signs;
    json_open_array(json, "early_signs");
    for (int k = 0; fault < FAULTS_WITH_SIGNS && k < signs[fault].count; k++) {
        json_open_object(json, NULL);
        put_shape(document, &signs[fault].items[k]);
        json_close(json);
    }
    json_close(json);
    json_put_text(json, "early_signs_text", story_early_signs(&document->speaker, fault));
}
