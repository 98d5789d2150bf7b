/* The tables of single readings: those of one row, those that raise alarms, and those that cleaning
 * changes. */
#include "output/alarms.h"
#include "output/csv/cleaned.h"
#include "output/tables/tables.h"

static const Field reading_fields[] = {FIELD("column", COLUMN),
                                       READING("value", "label"),
                                       FIELD("expected", NUMBER),
                                       FIELD("share", NUMBER),
                                       {0}};

void add_reading(Frame *frame, const Suspect *cell) {
    frame_add_row(frame);
    frame_put_column(frame, "column", cell->column);
    frame_put_reading(frame, "value", cell->column, cell->value);
    frame_put_estimate(frame, "expected", cell->expected);
    frame_put_estimate(frame, "share", cell->share);
}

static bool fill_readings(Frame *frame, const Subject *subject, Error *error) {
    (void)error;
    for (int i = 0; i < frame->speaker.schema->width; i++)
        add_reading(frame, &subject->explanation->columns[i]);
    return true;
}

const Table READING_TABLE = {reading_fields, fill_readings};

static const Field alarm_fields[] = {
    FIELD("row", COUNT),       FIELD("time", TIME),     FIELD("change", TEXT),
    FIELD("kind", TEXT),       FIELD("column", COLUMN), FIELD("value", NUMBER),
    FIELD("expected", NUMBER), FIELD("text", TEXT),     {0}};

static bool fill_alarms(Frame *frame, const Subject *subject, Error *error) {
    (void)error;
    for (int64_t k = 0; k < subject->findings->alarm_count; k++) {
        const Alarm *alarm = &subject->findings->alarms[k];
        frame_add_row(frame);
        frame_put_place(frame, "row", alarm->row);
        frame_put_time(frame, "time", alarm->time, alarm->row);
        frame_put_text(frame, "change", alarm_change_name(alarm));
        frame_put_text(frame, "kind", alarm_kind_name(alarm->kind));
        frame_put_column(frame, "column", alarm->cell.column);
        frame_put_number(frame, "value", alarm->cell.value);
        frame_put_estimate(frame, "expected", alarm->cell.expected);
        frame_put_text(frame, "text", story_alarm(&frame->speaker, alarm));
    }
    return true;
}

const Table ALARM_TABLE = {alarm_fields, fill_alarms};

static const Field correction_fields[] = {FIELD("row", COUNT),    FIELD("column", COLUMN),
                                          FIELD("value", NUMBER), FIELD("expected", NUMBER),
                                          FIELD("kind", TEXT),    {0}};

const Table CORRECTION_TABLE = {correction_fields, output_corrections};
