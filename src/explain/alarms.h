/* Alarms for an operator: one for each cause, raised once and cleared once, with an on-delay and an
 * off-delay against chatter, as ISA-18.2 advises. They follow rows in order, in constant memory. */
#pragma once

#include "base/tape.h"
#include "explain/outlier.h"
#include "model/recent.h"

typedef enum {
    ALARM_OUTLIER,
    ALARM_LIMIT,
    ALARM_STUCK,
    ALARM_DEAD,
    ALARM_DRIFT,
    ALARM_NOISE,
    ALARM_OSCILLATION,
    ALARM_RHYTHM,
    ALARM_CHANGE, /* it is told, and never stands */
    ALARM_KINDS
} AlarmKind;

const char *alarm_kind_name(AlarmKind kind);

/* Whether it is of the measurement or of a limit, which hold however the process runs. */
static inline bool alarm_is_plain(AlarmKind kind) {
    return kind == ALARM_LIMIT || kind == ALARM_STUCK || kind == ALARM_DEAD;
}

/* An alarm being raised or cleared. */
typedef struct {
    int64_t row;
    double time;
    TimeText time_text;
    bool raised;
    bool is_replaced; /* it is cleared only because the same sensor raises another */
    AlarmKind kind;
    int others; /* sensors that failed with this one, and get no alarm of their own */
    /* Its column is NONE if an outlier has no known cause. For a limit, `expected` is that limit.
     */
    Suspect cell;
    /* Times the baseline's most: its noise, swing, rate of starts or, if negative, its stay. */
    double ratio;
} Alarm;

/* What alarms go by. The arrays are by column, and all of it outlives them. */
typedef struct {
    const Schema *schema;
    const Fence *fences;
    const Limits *limits; /* may be NULL */
    const Recent *recent;
    double limit; /* on a row's score */
    bool adapts;
    void *context;
    Suspect (*blame)(void *context, int i); /* the main suspect in an outlier */
} Watch;

typedef struct Alarms Alarms;

/* The arena notes a failure. */
Alarms *alarms_new(const Watch *watch, Arena *arena);

/* Row i of a block whose codes are blanked, once `recent` has taken it in. */
typedef struct {
    const Block *block;
    int i;
    bool is_outlier;
    float score;
    Surprise surprise;
} JudgedRow;

/* Appends each Alarm that the row changes. All of the block's later rows must follow it. */
void alarms_step(Alarms *alarms, const JudgedRow *row, Buffer *changes);

int alarms_open_count(const Alarms *alarms);

/* Saves or restores what is known of one column, or of the whole table for NONE. */
void alarms_exchange(Alarms *alarms, int column, Tape *tape);
