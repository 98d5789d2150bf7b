/* The tables of what goes with an outcome, and of how two sides differ. */
#include <math.h>

#include "output/comparison.h"
#include "output/story/drivers.h"
#include "output/tables/tables.h"

#define SHAPE                                                                                      \
    FIELD("shape", TEXT), FIELD("size", NUMBER), LIST("copies", COLUMN_ITEM),                      \
        READING("low", "low_label"), READING("high", "high_label")

const Field SIGN_ITEM[] = {
    FIELD("column", COLUMN), FIELD("lag_rows", COUNT), FIELD("lag_seconds", NUMBER), SHAPE, {0}};
static const Field point_item[] = {READING("value", "label"), FIELD("outcome", NUMBER),
                                   FIELD("net", NUMBER),      FIELD("spread", NUMBER),
                                   FIELD("cases", COUNT),     {0}};
static const Field delay_item[] = {
    FIELD("lag_rows", COUNT), FIELD("lag_seconds", NUMBER), FIELD("fit", NUMBER), {0}};
static const Field driver_fields[] = {
    FIELD("column", COLUMN),      FIELD("phase", TEXT),         FIELD("lag_rows", COUNT),
    FIELD("lag_seconds", NUMBER), FIELD("share", NUMBER),       SHAPE,
    FIELD("text", TEXT),          FIELD("share_alone", NUMBER), LIST("points", point_item),
    FIELD("is_net", FLAG),        LIST("delays", delay_item),   {0}};

void put_lag(Frame *frame, int lag) {
    frame_put_count(frame, "lag_rows", lag);
    frame_put_estimate(frame, "lag_seconds", lag_seconds(frame->speaker.findings, lag));
}

static void put_shape(Frame *frame, const Driver *driver) {
    static const char *const shapes[] = {[SHAPE_SLOPE] = "slope",
                                         [SHAPE_THRESHOLD] = "threshold",
                                         [SHAPE_RANGE] = "range",
                                         [SHAPE_CATEGORY] = "category"};
    frame_put_column(frame, "column", driver->column);
    put_lag(frame, driver->lag);
    frame_put_text(frame, "shape", shapes[driver->shape]);
    frame_put_estimate(frame, "size", driver->size);
    frame_put_reading(frame, "low", driver->column, driver->low);
    frame_put_reading(frame, "high", driver->column, driver->high);
    frame_put_columns(frame, "copies", driver->copies, driver->copy_count);
}

void put_early_signs(Frame *frame, int fault) {
    const DriverList *signs = frame->speaker.findings->early_signs;
    for (int k = 0; fault < FAULTS_WITH_SIGNS && k < signs[fault].count; k++)
        put_shape(frame_add_item(frame, "early_signs"), &signs[fault].items[k]);
}

static void put_points(Frame *frame, const Driver *driver) {
    for (int i = 0; i < driver->point_count; i++) {
        Frame *item = frame_add_item(frame, "points");
        frame_put_reading(item, "value", driver->column, driver->points[i].value);
        frame_put_estimate(item, "outcome", driver->points[i].outcome);
        frame_put_estimate(item, "net", driver->points[i].net);
        frame_put_estimate(item, "spread", driver->points[i].spread);
        frame_put_number(item, "cases", driver->points[i].cases);
    }
    frame_put_number(frame, "is_net", driver->is_net);
    for (int i = 0; i < driver->delay_count; i++) {
        Frame *item = frame_add_item(frame, "delays");
        put_lag(item, driver->delays[i].lag);
        frame_put_estimate(item, "fit", driver->delays[i].fit);
    }
}

static bool fill_drivers(Frame *frame, const Subject *subject, Error *error) {
    (void)error;
    const DriverList *drivers = &subject->findings->target.drivers;
    frame->speaker = speaker_for_drivers(&frame->speaker);
    for (const Driver *driver = drivers->items; driver < drivers->items + drivers->count;
         driver++) {
        frame_add_row(frame);
        put_shape(frame, driver);
        frame_put_text(frame, "phase", driver_phase_name(&frame->speaker, driver->column));
        frame_put_estimate(frame, "share", driver->share);
        frame_put_estimate(frame, "share_alone", driver->share_alone);
        frame_put_text(frame, "text", story_driver(&frame->speaker, driver));
        put_points(frame, driver);
    }
    return true;
}

const Table DRIVER_TABLE = {driver_fields, fill_drivers};

/* ---- Differences ---- */

static const Field difference_fields[] = {FIELD("column", COLUMN),  FIELD("kind", TEXT),
                                          FIELD("before", NUMBER),  FIELD("after", NUMBER),
                                          FIELD("size", NUMBER),    FIELD("group", TEXT),
                                          FIELD("text", TEXT),      FIELD("measure", TEXT),
                                          FIELD("unit", TEXT),      FIELD("partner", COLUMN),
                                          FIELD("part_of", TEXT),   FIELD("part_from", NUMBER),
                                          FIELD("part_to", NUMBER), {0}};

static void put_part(Frame *frame, Part part) {
    TextList names = frame->speaker.findings->comparison->names;
    double from = part.cohort == NONE ? NAN : part.is_late ? 1 - part.share : 0;
    frame_put_text(frame, "part_of", part.cohort == NONE ? NULL : names.items[part.cohort]);
    frame_put_estimate(frame, "part_from", from);
    frame_put_estimate(frame, "part_to", from + part.share);
}

static bool fill_differences(Frame *frame, const Subject *subject, Error *error) {
    static const char *const kinds[] = {[DIFFERENCE_LEVEL] = "level",
                                        [DIFFERENCE_SPREAD] = "spread",
                                        [DIFFERENCE_RELATION] = "relation"};
    (void)error;
    const Findings *findings = subject->findings;
    for (int i = 0; i < findings->comparison->difference_count; i++) {
        const Difference *difference = &findings->comparison->differences[i];
        frame_add_row(frame);
        frame_put_column(frame, "column", difference->column);
        frame_put_text(frame, "unit", frame->speaker.schema->columns[difference->column].unit);
        frame_put_text(frame, "kind", kinds[difference->kind]);
        frame_put_text(frame, "measure", difference->of_spread ? "spread" : "level");
        frame_put_estimate(frame, "before", difference->before);
        frame_put_estimate(frame, "after", difference->after);
        frame_put_estimate(frame, "size", difference->size);
        frame_put_text(frame, "group", difference_group(findings, difference));
        frame_put_column(frame, "partner", difference->partner);
        put_part(frame, difference->part);
        frame_put_text(frame, "text", story_difference(&frame->speaker, difference));
    }
    return true;
}

const Table DIFFERENCE_TABLE = {difference_fields, fill_differences};
