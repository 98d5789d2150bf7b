/* Each list of findings, declared once. docs/output.md says what their fields mean. */
#pragma once

#include "output/event_list.h"
#include "output/output.h"
#include "output/tables/frame.h"

typedef struct {
    const Field *fields;
    /* False only if the table or a spool could not be read. */
    bool (*fill)(Frame *frame, const Subject *subject, Error *error);
} Table;

extern const Table PERIOD_TABLE, COLUMN_TABLE, HEALTH_TABLE;
extern const Table EVENT_TABLE, FAULT_TABLE, RULE_TABLE, CAUSE_TABLE;
extern const Table DRIVER_TABLE, DIFFERENCE_TABLE;
extern const Table ALARM_TABLE, CORRECTION_TABLE;
extern const Table BATCH_TABLE, BATCH_FAULT_TABLE;
/* Of an explanation. */
extern const Table READING_TABLE, SEQUENCE_TABLE, FEATURE_TABLE;

/* ---- Single rows, for outputs that list only some ---- */

void add_event(Frame *frame, const ListedEvent *listed);
void add_reading(Frame *frame, const Suspect *cell);
void add_batch(Frame *frame, const BatchPlan *plan, const Batch *batch, const BatchVerdict *verdict,
               int fault);
/* That of a batch among the findings. */
void add_batch_at(Frame *frame, int64_t index);

/* ---- Lists within a row ---- */

extern const Field CONDITION_ITEM[], SIGN_ITEM[];
void put_conditions(Frame *frame, const Rule *rule);
void put_early_signs(Frame *frame, int fault);
/* lag_rows and lag_seconds. */
void put_lag(Frame *frame, int lag);

/* ---- As CSV ---- */

extern const char *const EVENT_CSV[], *const BATCH_CSV[];
