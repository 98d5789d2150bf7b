/* The inside of the alarms: a latch for each sensor and kind, and the rules that turn them. */
#pragma once

#include "explain/alarms.h"

enum {
    QUIET_ROWS = 30, /* the off-delay */
    LOOK_ROWS = 16   /* from one look at the slow evidence to the next */
};

typedef struct {
    bool open;
    bool covered;      /* by another alarm, which has the same cause */
    int64_t bad, good; /* rows in a run of each */
} Latch;

typedef struct {
    Latch limit, stuck, dead;
    double last; /* reading */
} SensorHealth;

/* A switch's present stay, and its latest cycles. */
typedef struct {
    bool is_on;
    int64_t stay, cycle; /* rows so far */
} Cycling;

typedef struct {
    SensorHealth health;
    Latch outlier, drift, noise, oscillation, rhythm;
    double level_before; /* of its errors, when its outlier alarm was raised */
    double level_after;  /* their slow average, once that had settled */
    int64_t raised;      /* the row of its last alarm of the process */
    Cycling cycling;
    /* With --adapt: the slow level of its errors when a change was last told, the range of readings
     * that is known, and the looks in a run that found it beyond that. */
    double told_level, known_low, known_high;
    int64_t looks_beyond;
} Sensor;

struct Alarms {
    Watch watch;
    Sensor *sensors;     /* by column, after one for outliers with no known cause */
    SensorHealth *ahead; /* by column: as it would be after some more rows */
    int skimmed;         /* the coming rows whose health has been counted already */
    int unskimmed;       /* or else those that are to be taken one by one */
    int *switches;       /* the columns that have a rhythm */
    int switch_count;
    int open[ALARM_KINDS];
    bool is_calm;   /* at the last look, no sensor was restless */
    bool has_begun; /* in this run */
    int64_t rows;
    int64_t outliers, surprises; /* a bit for each of the last rows that was one */
    int64_t quiet;               /* rows since an outlier */
    bool is_upset;               /* some alarm accounts for the outliers, which have not stopped */
    double turmoil[2]; /* how surprising the rows have lately been: all, and those beyond a range */
    int64_t settled;   /* rows since outliers last gave cause for one */
    int64_t since_raised, since_told; /* rows since an alarm of the process, and since a change */
    int64_t
        echo; /* rows for which a mild outlier is still put down to a sensor that has an alarm */
};

/* The row in hand. */
typedef struct {
    Alarms *alarms;
    const Block *block;
    int i;
    Buffer *changes;
} Step;

static inline Sensor *sensor_of(const Alarms *alarms, int column) {
    return &alarms->sensors[column + 1];
}

static inline double reading_of(const Step *step, int column) {
    return column == NONE ? NAN : block_column(step->block, column)[step->i];
}

static inline void latch_count(Latch *latch, bool bad, int rows) {
    latch->bad = (latch->bad + rows) * bad;
    latch->good = (latch->good + rows) * !bad;
    latch->covered &= bad;
}

/* Whether it should turn. An `on` of 0 never raises it. */
static inline bool latch_is_due(const Latch *latch, int64_t on, int64_t off) {
    return latch->open ? latch->good >= off : on > 0 && latch->bad >= on && !latch->covered;
}

/* NULL for a change. */
Latch *latch_of(const Alarms *alarms, AlarmKind kind, int column);

/* Raises or clears it. Only the kind, column, expected value, others and ratio need be set. */
void turn(const Step *step, Alarm alarm);

static inline Alarm alarm_of(AlarmKind kind, int column, double expected) {
    return (Alarm){.kind = kind, .cell = {.column = column, .expected = expected}, .ratio = NAN};
}

/* Clears its alarm for outliers or for drift, if it has one. */
void clear_outliers(const Step *step, int column, bool is_replaced);

/* For each row. */
void watch_health(const Step *step);
void watch_outliers(const Step *step, const JudgedRow *row);
void watch_rhythms(const Step *step);
/* For each look. */
void review_outliers(const Step *step);
void watch_motion(const Step *step);
void watch_changes(const Step *step);

void begin_changes(const Fence *fence, Sensor *sensor);
