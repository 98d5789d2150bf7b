#include <math.h>

#include "explain/alarms/latch.h"

const char *alarm_kind_name(AlarmKind kind) {
    static const char *const NAMES[ALARM_KINDS] = {
        "outlier", "limit", "stuck", "dead", "drift", "noise", "oscillation", "rhythm", "change"};
    return NAMES[kind];
}

Alarms *alarms_new(const Watch *watch, Arena *arena) {
    int width = watch->schema->width;
    Alarms *alarms = NEW(arena, Alarms, 1);
    if (!alarms)
        return NULL;
    *alarms = (Alarms){.watch = *watch,
                       .sensors = NEW(arena, Sensor, width + 1),
                       .ahead = NEW(arena, SensorHealth, width),
                       .switches = NEW(arena, int, width),
                       .since_raised = INT32_MAX,
                       .since_told = INT32_MAX};
    for (int j = 0; !arena->failed && j < width; j++) {
        sensor_of(alarms, j)->health.last = NAN;
        begin_changes(&watch->fences[j], sensor_of(alarms, j));
        if (watch->fences[j].watched && watch->fences[j].rhythm.shortest_cycle > 0)
            alarms->switches[alarms->switch_count++] = j;
    }
    return alarms;
}

Latch *latch_of(const Alarms *alarms, AlarmKind kind, int column) {
    Sensor *sensor = sensor_of(alarms, column);
    Latch *latches[ALARM_KINDS] = {
        &sensor->outlier, &sensor->health.limit, &sensor->health.stuck, &sensor->health.dead,
        &sensor->drift,   &sensor->noise,        &sensor->oscillation,  &sensor->rhythm};
    return latches[kind];
}

void turn(const Step *step, Alarm alarm) {
    Alarms *alarms = step->alarms;
    int column = alarm.cell.column, time = alarms->watch.schema->time;
    Latch *latch = latch_of(alarms, alarm.kind, column);
    alarm.raised = !latch || !latch->open;
    if (latch) {
        latch->open = alarm.raised;
        alarms->open[alarm.kind] += alarm.raised ? 1 : -1;
    }
    if (alarm.raised && !alarm_is_plain(alarm.kind) && alarm.kind != ALARM_CHANGE) {
        alarms->since_raised = 0;
        sensor_of(alarms, column)->raised = alarms->rows;
    }
    bool is_read = column != NONE && (alarms->watch.fences[column].watched || alarm.raised);
    alarm.cell.value = is_read ? reading_of(step, column) : NAN;
    alarm.row = step->block->row[step->i];
    alarm.time = reading_of(step, time);
    if (time != NONE)
        alarm.time_text = step->block->time_text[step->i];
    buffer_append(step->changes, &alarm, sizeof alarm);
}

/* An earlier run's alarm ends at once if its sensor or its limit is no longer watched. */
static void begin_run(const Step *step) {
    Alarms *alarms = step->alarms;
    const Watch *watch = &alarms->watch;
    alarms->has_begun = true;
    for (int j = 0; j < watch->schema->width; j++)
        for (int kind = 0; kind < ALARM_CHANGE; kind++) {
            Latch *latch = latch_of(alarms, (AlarmKind)kind, j);
            if (kind == ALARM_LIMIT ? watch->limits && limits_are_set(&watch->limits[j])
                                    : watch->fences[j].watched)
                continue;
            if (latch->open)
                turn(step, alarm_of((AlarmKind)kind, j, NAN));
            *latch = (Latch){0};
        }
}

void alarms_step(Alarms *alarms, const JudgedRow *row, Buffer *changes) {
    Step step = {alarms, row->block, row->i, changes};
    if (!alarms->has_begun)
        begin_run(&step);
    alarms->rows++;
    alarms->since_raised++;
    alarms->since_told++;
    watch_health(&step);
    watch_rhythms(&step);
    watch_outliers(&step, row);
    if (alarms->rows % LOOK_ROWS != 0)
        return;
    review_outliers(&step);
    watch_motion(&step);
    if (alarms->watch.adapts && alarms->rows % (2 * LOOK_ROWS) == 0)
        watch_changes(&step);
}

int alarms_open_count(const Alarms *alarms) {
    int count = 0;
    for (int kind = 0; kind < ALARM_KINDS; kind++)
        count += alarms->open[kind];
    return count;
}

/* ---- The state ---- */

static void exchange_latches(Alarms *alarms, int column, int first, int end, Tape *tape) {
    for (int kind = first; kind < end; kind++) {
        Latch *latch = latch_of(alarms, (AlarmKind)kind, column);
        alarms->open[kind] -= latch->open;
        tape_flag(tape, &latch->open);
        tape_flag(tape, &latch->covered);
        tape_count(tape, &latch->bad, 0, TAPE_MOST);
        tape_count(tape, &latch->good, 0, TAPE_MOST);
        alarms->open[kind] += latch->open;
    }
}

static void exchange_counts(int64_t *const *counts, int count, Tape *tape) {
    for (int k = 0; k < count; k++)
        tape_count(tape, counts[k], 0, TAPE_MOST);
}

static void exchange_sensor(Sensor *sensor, Tape *tape) {
    tape_double(tape, &sensor->level_before);
    tape_double(tape, &sensor->level_after);
    tape_count(tape, &sensor->raised, 0, TAPE_MOST);
    tape_flag(tape, &sensor->cycling.is_on);
    exchange_counts(
        (int64_t *[]){&sensor->cycling.stay, &sensor->cycling.cycle, &sensor->looks_beyond}, 3,
        tape);
    tape_double(tape, &sensor->told_level);
    tape_double(tape, &sensor->known_low);
    tape_double(tape, &sensor->known_high);
}

/* A state of format 1 has only the first part. */
void alarms_exchange(Alarms *alarms, int column, Tape *tape) {
    int64_t *early[] = {&alarms->outliers, &alarms->quiet, &alarms->echo};
    int64_t *later[] = {&alarms->rows, &alarms->surprises, &alarms->settled, &alarms->since_raised,
                        &alarms->since_told};
    exchange_latches(alarms, column, 0, ALARM_DRIFT, tape);
    tape_double(tape, &sensor_of(alarms, column)->health.last);
    if (column == NONE)
        exchange_counts(early, COUNT_OF(early), tape);
    if (tape_has_ended(tape)) {
        alarms->is_upset = alarms->open[ALARM_OUTLIER] > 0;
        return;
    }
    exchange_latches(alarms, column, ALARM_DRIFT, ALARM_CHANGE, tape);
    if (column == NONE) {
        exchange_counts(later, COUNT_OF(later), tape);
        tape_flag(tape, &alarms->is_upset);
        tape_double(tape, &alarms->turmoil[0]);
        tape_double(tape, &alarms->turmoil[1]);
    }
    exchange_sensor(sensor_of(alarms, column), tape);
}
