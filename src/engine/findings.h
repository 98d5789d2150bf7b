/* All that an analysis found: what every output is made from. Rows count from 0 here. */
#pragma once

#include "engine/batches/findings.h"
#include "engine/comparison.h"
#include "explain/alarms.h"
#include "explain/driver.h"
#include "explain/faults.h"
#include "explain/rules.h"
#include "model/model.h"
#include "screen/screen.h"

enum { LEVEL_COUNT = 4, MOST_UNUSUAL = 3, FAULTS_WITH_SIGNS = 2 };

typedef struct {
    int column;
    int64_t rows; /* outliers with this column as their main suspect */
} Cause;

typedef struct {
    int64_t by_level[LEVEL_COUNT];
} LevelCounts;

typedef struct {
    const char *text; /* NULL without --target */
    int64_t rows;     /* that have the outcome */
    int64_t outliers; /* among those */
    int64_t spells;   /* unbroken runs of them; in time order, a few cannot confirm a rule */
    int column;       /* the outcome, if it is a number; NONE for a condition */
    int64_t tested, tested_outliers; /* rows whose outcome is known, whatever it is */
    DriverList drivers;
    /* With --batch, a driver's column is one of these: a feature, or after those a label. */
    const Schema *features;
    int64_t tested_batches;
} TargetFindings;

typedef struct {
    const Source *source; /* name, schema, facts */
    int64_t rows;         /* analysed */
    double start, end;    /* NaN without a time column */
    const Alarm *alarms;  /* against a baseline: each raising and clearing, in order of time */
    int64_t alarm_count, raised_alarms, open_alarms;
    /* Some alarm may rest on an earlier run's rows, or on a single reading where the findings are
     * of batches. So the faults need not show it. */
    bool has_own_alarms;
    bool in_order, unordered; /* the second, by the user's word */
    ReadNotes notes;
    GapMethod gaps;
    ScreenFindings screen;
    TextList warnings;                    /* from every stage, the source included */
    const ComparisonFindings *comparison; /* only from `compare`, which screens no column */

    /* The rest is empty if only the columns were screened. */
    const ModelSummary *model;
    const char *baseline; /* what the rows were judged against; NULL if it was one another */
    Limit limit;
    const double *limit_d2;   /* by mode */
    const int64_t *mode_rows; /* by mode */
    int64_t outliers;
    int64_t suspect_cells, code_cells; /* that cleaning changes */
    const Limits *limits;              /* by column, or NULL */
    LevelCounts levels;
    const LevelCounts *column_levels; /* by column: its odd values, and the rows blamed on it */
    const Cause *causes;              /* the most significant first */
    int cause_count;
    Spool events;        /* Event, in order */
    double event_gap;    /* seconds, or rows without a time column */
    const Fault *faults; /* the most serious first */
    int fault_count;
    int64_t fault_total; /* before the list was cut short */
    int64_t chance_rows; /* outliers that false alarms account for, which are in no fault */
    const Rule *rules;
    int rule_count;
    int faults_searched; /* a rule was sought for only this many of the first faults */
    TargetFindings target;
    DriverList early_signs[FAULTS_WITH_SIGNS]; /* of the first faults; the earliest first */
    double step;                               /* in time, from one row to the next */
    int64_t quiet_events;                      /* stretches in which no row is an outlier */
    Outlier unusual[MOST_UNUSUAL];             /* the highest scores, if there is no fault */
    int unusual_count;
    const BatchFindings *batches; /* NULL without --batch */
    const char *batch_column;     /* or else one that looks like a batch number, if any */
} Findings;

/* NULL if the fault, which may be NONE, has none. */
static inline const Rule *findings_rule_for(const Findings *findings, int fault) {
    for (const Rule *rule = findings->rules; rule < findings->rules + findings->rule_count; rule++)
        if (rule->subject == RULE_FOR_FAULT && rule->fault == fault)
            return rule;
    return NULL;
}

/* Against a baseline: how many of the rows its false-alarm rate would flag. */
static inline double findings_false_alarms(const Findings *findings) {
    return findings->limit.false_rate * (double)findings->rows;
}

/* Whether some sensor is dead or stuck, so that its silence is no good news. */
static inline bool findings_lack_a_sensor(const Findings *findings) {
    for (int k = 0; k < findings->screen.health_count; k++)
        if (findings->screen.health[k].kind == HEALTH_DEAD ||
            findings->screen.health[k].kind == HEALTH_STUCK)
            return true;
    return false;
}
