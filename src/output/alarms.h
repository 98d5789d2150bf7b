/* Alarms as lines of CSV, and as sentences. */
#pragma once

#include "explain/alarms.h"
#include "output/output.h"
#include "output/story/phrases.h"

#define ALARMS_HEADER "row,time,change,kind,column,value,expected\n"

static inline const char *alarm_change_name(const Alarm *alarm) {
    return alarm->raised ? "raise" : "clear";
}

void output_alarm(const Findings *findings, const Alarm *alarm, Buffer *text);
bool output_alarms(const Subject *subject, const Sink *sink, Error *error);

/* "oil reads 119 where about 91 is expected" */
const char *story_alarm(const Speaker *speaker, const Alarm *alarm);

/* "3 alarms raised in these rows, and 1 open after them." Empty if there are none. */
const char *story_alarm_count(const Speaker *speaker);
/* That, and under it the first few that were raised. */
const char *story_alarms(const Speaker *speaker);
