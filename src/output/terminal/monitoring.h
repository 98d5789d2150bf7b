/* What `fit` and a live `score` show. */
#pragma once

#include "engine/monitor/live.h"
#include "output/sink.h"

/* What a model has learned, in a few lines; "" if memory runs out, which the arena remembers. */
const char *output_model_summary(const SavedModel *saved, Arena *arena);

/* What a live run's text is made from. */
typedef struct {
    const Findings *findings;
    const BatchPlan *plan; /* NULL unless it judges batches */
    int64_t raised, batches, unusual_batches;
} LiveText;

/* Where batches are judged, their verdicts stand in for the alarms on how the process runs. */
static inline bool live_tells(const LiveText *view, const Alarm *alarm) {
    return !view->plan || alarm_is_plain(alarm->kind);
}

void live_count(LiveText *view, const Arrival *arrival);

/* What comes before the rows, what each arrival adds, and what ends it. */
void output_live_opening(const LiveText *view, astray_format format, Buffer *text);
void output_live_arrival(const LiveText *view, astray_format format, const Arrival *arrival,
                         Buffer *text);
void output_live_closing(const LiveText *view, astray_format format, Buffer *text);

/* "ALARM, row 12 (03:10): oil is stuck at 50." */
const char *say_live_alarm(const LiveText *view, const Alarm *alarm, Arena *arena);
