/* Alarms for a sensor that is dead, stuck or beyond its limits. */
#include <math.h>

#include "explain/alarms/latch.h"

enum {
    LIVE_ROWS = 3,  /* readings that show a sensor to be working again */
    BACK_ROWS = 1,  /* a slow sensor is blank between its readings, so any one shows it is back */
    LEAP_ROWS = 16, /* under the 20 that a dead or stuck sensor needs */
    FLOOD = 4,      /* sensors that fail in one row, from which they share an alarm */
    SKIMMED_ROWS = 512
};

static bool has_limits(const Watch *watch, int column) {
    return watch->limits && limits_are_set(&watch->limits[column]);
}

/* A reading of zero is a machine at rest. */
static inline void count_reading(SensorHealth *health, double value) {
    latch_count(&health->dead, isnan(value), 1);
    if (isnan(value))
        return;
    latch_count(&health->stuck, (value == health->last) & (value != 0), 1);
    health->last = value;
}

static void watch_limits(const Step *step, int column) {
    const Limits *limits = &step->alarms->watch.limits[column];
    double value = reading_of(step, column);
    if (isnan(value))
        return;
    Latch *latch = &sensor_of(step->alarms, column)->health.limit;
    latch_count(latch, limits_exclude(limits, value), 1);
    double crossed = value < limits->low ? limits->low : limits->high;
    if (latch_is_due(latch, 1, QUIET_ROWS))
        turn(step, alarm_of(ALARM_LIMIT, column, latch->open ? NAN : crossed));
}

/* A logger or a card that fails takes many sensors with it. The first to be noticed speaks for the
 * rest, until it recovers. Returns for how many. */
static int cover_others(const Alarms *alarms, AlarmKind kind, const Latch *first) {
    int together = 0, width = alarms->watch.schema->width;
    for (int j = 0; j < width; j++)
        together += latch_of(alarms, kind, j)->bad == first->bad;
    if (!first->open && together < FLOOD)
        return 0;
    for (int j = 0; j < width; j++) {
        Latch *latch = latch_of(alarms, kind, j);
        latch->covered = !first->open && (latch->covered || latch->bad >= first->bad);
    }
    return first->open ? 0 : together - 1;
}

static void watch_spell(const Step *step, AlarmKind kind, int column, int64_t on, int64_t off) {
    const Latch *latch = latch_of(step->alarms, kind, column);
    if (!step->alarms->watch.fences[column].watched || !latch_is_due(latch, on, off))
        return;
    Alarm alarm = alarm_of(kind, column, NAN);
    alarm.others = cover_others(step->alarms, kind, latch);
    turn(step, alarm);
}

static void watch_row(const Step *step) {
    const Watch *watch = &step->alarms->watch;
    for (int j = 0; j < watch->schema->width; j++)
        if (watch->fences[j].watched)
            count_reading(&sensor_of(step->alarms, j)->health, reading_of(step, j));
    for (int j = 0; j < watch->schema->width; j++) {
        if (has_limits(watch, j))
            watch_limits(step, j);
        watch_spell(step, ALARM_DEAD, j, watch->fences[j].dead_rows, BACK_ROWS);
        watch_spell(step, ALARM_STUCK, j, watch->fences[j].stuck_rows, LIVE_ROWS);
    }
}

/* ---- Rows in which no alarm turns ---- */

static bool stays_closed(const Latch *latch, int64_t on, int rows) {
    return !latch->open && (on == 0 || latch->bad + rows < on);
}

/* Whether a reading shows that its sensor is neither dead nor stuck. */
static inline bool is_lively(const Fence *fence, const double *value) {
    return fence->stuck_rows > 0 ? islessgreater(value[0], value[-1]) : !isnan(*value);
}

/* The last of a chain of lively readings that are too close for either alarm to be raised between
 * them. The rows before it need no look. `first` if there is none. */
static int leap(const SensorHealth *health, const Fence *fence, const double *values, int first,
                int count) {
    if (!stays_closed(&health->dead, fence->dead_rows, LEAP_ROWS) ||
        !stays_closed(&health->stuck, fence->stuck_rows, LEAP_ROWS))
        return first;
    for (int next = MIN(first + LEAP_ROWS, count - 1); next > first;) {
        if (is_lively(fence, values + next)) {
            first = next;
            next = MIN(first + LEAP_ROWS, count - 1);
        } else {
            next--;
        }
    }
    return first;
}

/* Counts the readings, and says whether they leave all of the sensor's alarms as they are. */
static bool stays_quiet(const Alarms *alarms, int column, const double *values, int count,
                        SensorHealth *after) {
    SensorHealth health = sensor_of(alarms, column)->health;
    const Fence *fence = &alarms->watch.fences[column];
    bool due = false;
    for (int i = 0, hopeful = 0; fence->watched && i < count; i++) {
        int landing = i < hopeful ? i : leap(&health, fence, values, i, count);
        hopeful = i < hopeful ? hopeful : landing + LEAP_ROWS;
        if (landing > i)
            health.last = values[landing - 1];
        i = landing;
        count_reading(&health, values[i]);
        due |= latch_is_due(&health.dead, fence->dead_rows, BACK_ROWS);
        due |= latch_is_due(&health.stuck, fence->stuck_rows, LIVE_ROWS);
    }
    for (int i = 0; has_limits(&alarms->watch, column) && i < count; i++) {
        if (!isnan(values[i]))
            latch_count(&health.limit, limits_exclude(&alarms->watch.limits[column], values[i]), 1);
        due |= latch_is_due(&health.limit, 1, QUIET_ROWS);
    }
    *after = health;
    return !due;
}

/* Takes the coming rows a column at a time, which is far quicker, unless some alarm turns in them.
 * Returns how many it took. */
static int skim(const Step *step) {
    Alarms *alarms = step->alarms;
    int width = alarms->watch.schema->width,
        count = MIN(SKIMMED_ROWS, step->block->count - step->i);
    for (int j = 0; j < width; j++)
        if (!stays_quiet(alarms, j, block_column(step->block, j) + step->i, count,
                         &alarms->ahead[j]))
            return 0;
    for (int j = 0; j < width; j++)
        sensor_of(alarms, j)->health = alarms->ahead[j];
    return count;
}

void watch_health(const Step *step) {
    Alarms *alarms = step->alarms;
    if (alarms->skimmed == 0 && alarms->unskimmed == 0) {
        alarms->skimmed = skim(step);
        alarms->unskimmed = alarms->skimmed > 0 ? 0 : SKIMMED_ROWS;
    }
    if (alarms->skimmed > 0) {
        alarms->skimmed--;
        return;
    }
    alarms->unskimmed--;
    watch_row(step);
}
