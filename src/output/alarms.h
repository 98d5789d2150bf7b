/* Alarms as lines of CSV, and as sentences. */
#pragma once

#include "explain/alarms.h"
#include "output/output.h"
#include "output/phrases.h"

#define ALARMS_HEADER "row,time,change,kind,column,value,expected\n"

static inline const char *alarm_change_name(const Alarm *alarm) {
    return alarm->raised ? "raise" : "clear";
}

void output_alarm(const Findings *findings, const Alarm *alarm, Buffer *text);
bool output_alarms(const Subject *subject, const Sink *sink, Error *error);

/* "oil reads 119 where about 91 is expected" */
const char *story_alarm(const Speaker *speaker, const Alarm *alarm);

/* As output_alarms, after the earlier list that `text` may hold. */
bool output_alarms_after(const Subject *subject, Buffer *text, const Sink *sink, Error *error);

/* Empty unless alarms were counted, and there are some. */
const char *story_alarm_count(const Speaker *speaker);
