#include "output/tables/catalogue.h"

#include <string.h>

#include "output/tables/tables.h"
#include "output/tables/writers.h"

static bool is_explanation(const Subject *subject) {
    return subject->explanation && !subject->explanation->batch;
}

static bool explains_batch(const Subject *subject) {
    return subject->explanation && subject->explanation->batch;
}

static bool is_comparison(const Subject *subject) {
    return subject->findings->comparison;
}

static bool is_table(const Subject *subject) {
    return !subject->explanation && !is_comparison(subject);
}

static bool is_scan(const Subject *subject) {
    return is_table(subject) && subject->findings->model;
}

static bool has_baseline(const Subject *subject) {
    return is_scan(subject) && subject->findings->baseline;
}

static bool has_batches(const Subject *subject) {
    return is_table(subject) && subject->findings->batches;
}

static const struct {
    const char *name;
    bool (*applies)(const Subject *subject);
    const Table *table;
    bool has_key;
    bool is_unlisted; /* it takes a pass over the table, so fronts must ask for it by name */
} kinds[] = {
    {"columns", is_table, &COLUMN_TABLE, .has_key = true},
    {"events", is_scan, &EVENT_TABLE, .has_key = true},
    {"faults", is_scan, &FAULT_TABLE, .has_key = true},
    {"rules", is_scan, &RULE_TABLE, .has_key = false},
    {"causes", is_scan, &CAUSE_TABLE, .has_key = false},
    {"alarms", has_baseline, &ALARM_TABLE, .has_key = false},
    {"drivers", is_scan, &DRIVER_TABLE, .has_key = false},
    {"corrections", is_scan, &CORRECTION_TABLE, .is_unlisted = true},
    {"differences", is_comparison, &DIFFERENCE_TABLE, .has_key = false},
    {"health", is_table, &HEALTH_TABLE, .has_key = false},
    {"period", is_table, &PERIOD_TABLE, .has_key = false},
    {"columns", is_explanation, &READING_TABLE, .has_key = true},
    {"sequence", is_explanation, &SEQUENCE_TABLE, .has_key = false},
    {"batches", has_batches, &BATCH_TABLE, .has_key = false},
    {"batch_faults", has_batches, &BATCH_FAULT_TABLE, .has_key = true},
    {"features", explains_batch, &FEATURE_TABLE, .has_key = false},
};

const char *output_frame_name(const Subject *subject, int index) {
    for (int k = 0; k < COUNT_OF(kinds); k++)
        if (kinds[k].applies(subject) && !kinds[k].is_unlisted && index-- == 0)
            return kinds[k].name;
    return NULL;
}

bool output_frame(const Subject *subject, const char *name, astray_frame *frame, Arena *arena,
                  Error *error) {
    int k = 0;
    while (k < COUNT_OF(kinds) && !(kinds[k].applies(subject) && strcmp(kinds[k].name, name) == 0))
        k++;
    if (k == COUNT_OF(kinds))
        return FAIL(error, ASTRAY_BAD_USAGE, "this result has no frame '%s'", name);
    Speaker speaker = speaker_for(subject->findings, arena);
    Frame made = frame_make(kinds[k].table->fields, &speaker);
    bool filled = kinds[k].table->fill(&made, subject, error);
    *frame = frame_export(&made);
    frame->has_key = kinds[k].has_key;
    frame_free(&made);
    return filled && (!arena->failed || FAIL_MEMORY(error));
}
