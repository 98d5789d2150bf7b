/* Alarms for how a sensor moves: noise, oscillation and rhythm, each set against the most that the
 * baseline had. */
#include <math.h>

#include "explain/alarms/latch.h"

enum { LASTING_ROWS = 64, QUICK_CYCLES = 5, SPELL_MULTIPLE = 3, SHORTEST_STAY = 20 };

/* Times the baseline's most: to raise an alarm, and to keep it. */
static const double RAISING_RATIO = 2, KEEPING_RATIO = 1.25;

static double ratio_of(Lately lately) {
    return fmax(lately.noise, lately.swing);
}

/* A sensor's unrest shows in its peers' errors too, and any upset brings some with it. But where
 * the last alarm was for this sensor's own outliers, and it has kept its level, its unrest was
 * their cause. */
static bool has_same_cause(const Alarms *alarms, int column, const Latch *latch) {
    Lately lately = recent_of(alarms->watch.recent, column);
    double ratio = ratio_of(lately);
    bool is_own = sensor_of(alarms, column)->raised == alarms->rows - alarms->since_raised &&
                  lately.is_centred;
    if (!is_own && (alarms->since_raised <= latch->bad + LASTING_ROWS ||
                    sensor_of(alarms, column)->outlier.open))
        return true;
    for (int j = 0; j < alarms->watch.schema->width; j++)
        if (ratio_of(recent_of(alarms->watch.recent, j)) > ratio)
            return true;
    return false;
}

/* Both kinds count in the latch for noise. */
static void watch_unrest(const Step *step, int column) {
    Sensor *sensor = sensor_of(step->alarms, column);
    Lately lately = recent_of(step->alarms->watch.recent, column);
    bool is_open = sensor->noise.open || sensor->oscillation.open;
    latch_count(&sensor->noise, ratio_of(lately) > (is_open ? KEEPING_RATIO : RAISING_RATIO),
                LOOK_ROWS);
    if (is_open && sensor->noise.good >= QUIET_ROWS)
        turn(step, alarm_of(sensor->noise.open ? ALARM_NOISE : ALARM_OSCILLATION, column, NAN));
    if (is_open || !latch_is_due(&sensor->noise, LASTING_ROWS, 0))
        return;
    sensor->noise.covered = has_same_cause(step->alarms, column, &sensor->noise);
    Alarm alarm = alarm_of(lately.is_rough ? ALARM_NOISE : ALARM_OSCILLATION, column, NAN);
    alarm.ratio = ratio_of(lately);
    if (sensor->noise.covered)
        return;
    clear_outliers(step, column, true);
    turn(step, alarm);
}

void watch_motion(const Step *step) {
    Alarms *alarms = step->alarms;
    if (alarms->is_calm && recent_is_calm(alarms->watch.recent, RAISING_RATIO))
        return;
    alarms->is_calm = true;
    for (int j = 0; j < alarms->watch.schema->width; j++) {
        const Sensor *sensor = sensor_of(alarms, j);
        if (alarms->watch.fences[j].watched)
            watch_unrest(step, j);
        alarms->is_calm &= !sensor->noise.bad && !sensor->noise.open && !sensor->oscillation.open;
    }
}

/* ---- Rhythm ---- */

/* The latch counts the quick cycles in a run. */
static void watch_rhythm(const Step *step, int column) {
    const Rhythm *usual = &step->alarms->watch.fences[column].rhythm;
    Sensor *sensor = sensor_of(step->alarms, column);
    Cycling *now = &sensor->cycling;
    double value = reading_of(step, column);
    bool switches = !isnan(value) && (value > usual->threshold) != now->is_on;
    now->is_on ^= switches;
    now->stay = switches ? 1 : now->stay + !isnan(value);
    now->cycle++;
    Alarm alarm = alarm_of(ALARM_RHYTHM, column, NAN);
    alarm.ratio = (double)usual->shortest_cycle / (double)now->cycle;
    if ((switches && now->is_on) || alarm.ratio <= 1)
        latch_count(&sensor->rhythm, alarm.ratio >= RAISING_RATIO, 1);
    now->cycle *= !(switches && now->is_on);
    int longest = usual->longest_stay[now->is_on];
    bool is_long = now->stay > MAX(SPELL_MULTIPLE * longest, SHORTEST_STAY);
    alarm.ratio = is_long ? -(double)now->stay / longest : alarm.ratio;
    bool is_odd = is_long || sensor->rhythm.bad >= (sensor->rhythm.open ? 1 : QUICK_CYCLES);
    if (is_odd != sensor->rhythm.open)
        turn(step, alarm);
}

void watch_rhythms(const Step *step) {
    for (int k = 0; k < step->alarms->switch_count; k++)
        watch_rhythm(step, step->alarms->switches[k]);
}
