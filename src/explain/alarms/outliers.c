/* Alarms for outliers. One fault shifts the blame among many sensors, so the first alarm stands for
 * all that follow, until a row departs from the recent ones as well, and by more than they did. */
#include <math.h>

#include "explain/alarms/latch.h"

enum { RAISING_ROWS = 3, RECENT_ROWS = 5 }; /* the on-delay: so many among the last few */

/* Times the limit: one row this far out needs no delay. */
static const double FAR_OUT = 2.5;
/* News is so many times the turmoil, which follows the rows' surprises up and down at these rates.
 */
static const double STANDING_OUT = 4, RISING = 0.1, SUBSIDING = 0.01;
static const double MOST_SURPRISE = 5; /* so that a huge one is soon over too */
/* In the standard deviations of an error: as near its old level as a sensor that has recovered is,
 * and as far as the slow average of one that drifts. */
static const double RECOVERED = 2, DRIFTED = 0.5;
/* Of an error's level, what its slow average has reached if it came on gradually. */
static const double GRADUAL_SHARE = 0.6;

static bool is_open(const Sensor *sensor) {
    return sensor->outlier.open || sensor->drift.open;
}

static bool is_burst(int64_t *rows, bool is_one, bool is_far) {
    *rows = (*rows << 1 | is_one) & ((1 << RECENT_ROWS) - 1);
    return is_one && (is_far || __builtin_popcountll((uint64_t)*rows) >= RAISING_ROWS);
}

void clear_outliers(const Step *step, int column, bool is_replaced) {
    const Sensor *sensor = sensor_of(step->alarms, column);
    Alarm alarm = alarm_of(sensor->drift.open ? ALARM_DRIFT : ALARM_OUTLIER, column, NAN);
    alarm.is_replaced = is_replaced;
    if (is_open(sensor))
        turn(step, alarm);
}

static Lately lately_of(const Alarms *alarms, int column) {
    return column == NONE ? (Lately){0} : recent_of(alarms->watch.recent, column);
}

static bool is_drift(const JudgedRow *row, Lately lately, double offset) {
    return row->surprise.size < 1 && fabs(lately.slow) > DRIFTED && offset / lately.slow > 0 &&
           lately.slow / lately.level > GRADUAL_SHARE;
}

static void raise_alarm(const Step *step, const JudgedRow *row, int column, double expected) {
    Alarms *alarms = step->alarms;
    Sensor *sensor = sensor_of(alarms, column);
    Lately lately = lately_of(alarms, column);
    bool drifts = is_drift(row, lately, reading_of(step, column) - expected);
    if (!is_open(sensor))
        sensor->level_before = alarms->is_upset ? lately.level : 0;
    sensor->outlier.good = 0;
    alarms->is_upset = true;
    if (sensor->drift.open && row->surprise.size < 1)
        return;
    alarms->settled = 0;
    clear_outliers(step, column, true);
    turn(step, alarm_of(drifts ? ALARM_DRIFT : ALARM_OUTLIER, column, expected));
}

/* Whether the row's suspect is stuck or beyond its limits, and has an alarm for that. */
static bool is_known(const Step *step, const JudgedRow *row) {
    const Alarms *alarms = step->alarms;
    if (!row->is_outlier || alarms->open[ALARM_LIMIT] + alarms->open[ALARM_STUCK] == 0)
        return false;
    int column = row->surprise.size > 1
                     ? row->surprise.column
                     : alarms->watch.blame(alarms->watch.context, step->i).column;
    const SensorHealth *health = &sensor_of(alarms, column)->health;
    return health->limit.open || (health->stuck.open && !row->surprise.is_sudden);
}

/* Whether the size stands out from the turmoil, and by how much; the turmoil then takes it in. */
static double stand_out(double *turmoil, double size) {
    double least = MAX(STANDING_OUT * *turmoil, 1), kept = MIN(size, MOST_SURPRISE);
    *turmoil += (kept > *turmoil ? RISING : SUBSIDING) * (kept - *turmoil);
    *turmoil = *turmoil < 1e-6 ? 0 : *turmoil; /* or it would decay into slow, subnormal numbers */
    return size > 0 ? size / least : 0;
}

/* A standing fault keeps the errors in turmoil, but soon lies within its sensor's recent range. So
 * the two are followed apart. */
static bool is_news(Alarms *alarms, const Surprise *surprise, bool counts) {
    double size = counts && surprise->is_outward ? surprise->size : 0;
    double any = stand_out(&alarms->turmoil[0], size);
    double beyond = stand_out(&alarms->turmoil[1], surprise->is_beyond ? size : 0);
    size = MAX(any, beyond);
    return is_burst(&alarms->surprises, size > 1 || (counts && surprise->is_sudden),
                    size > FAR_OUT);
}

/* A sensor that jumps out of its range is a cause of its own, unless it comes with the last. */
static bool is_settled(const Alarms *alarms, const Surprise *surprise) {
    bool is_apart = surprise->is_sudden && !is_open(sensor_of(alarms, surprise->column));
    return !alarms->is_upset || alarms->settled >= (is_apart ? 2 * RECENT_ROWS : QUIET_ROWS);
}

static bool has_unrest(const Alarms *alarms) {
    return alarms->open[ALARM_NOISE] + alarms->open[ALARM_OSCILLATION] > 0;
}

static void end_upset(const Step *step) {
    Alarms *alarms = step->alarms;
    for (int j = NONE; j < alarms->watch.schema->width; j++)
        if (sensor_of(alarms, j)->outlier.open)
            clear_outliers(step, j, false);
}

void watch_outliers(const Step *step, const JudgedRow *row) {
    Alarms *alarms = step->alarms;
    const Surprise *surprise = &row->surprise;
    bool known = is_known(step, row), far = row->score > FAR_OUT * alarms->watch.limit;
    alarms->echo = known ? QUIET_ROWS : MAX(alarms->echo - 1, 0);
    bool counts = row->is_outlier && !known && (surprise->size > 1 || alarms->echo == 0);
    bool is_off = is_burst(&alarms->outliers, counts, far),
         is_new = is_news(alarms, surprise, counts);
    alarms->quiet = counts ? 0 : alarms->quiet + 1;
    alarms->settled++;
    if (is_off && !alarms->is_upset) {
        Suspect cause = alarms->watch.blame(alarms->watch.context, step->i);
        raise_alarm(step, row, cause.column, cause.expected);
    } else if (is_new && is_settled(alarms, surprise)) {
        raise_alarm(step, row, surprise->column,
                    reading_of(step, surprise->column) - surprise->offset);
    } else if (alarms->quiet >= QUIET_ROWS && alarms->open[ALARM_OUTLIER] > 0) {
        end_upset(step);
    }
    alarms->is_upset =
        has_unrest(alarms) || (alarms->is_upset && alarms->quiet < QUIET_ROWS &&
                               alarms->open[ALARM_OUTLIER] + alarms->open[ALARM_DRIFT] > 0);
}

/* A drift's rows may be outliers only now and then, so it goes by its slow average. */
static bool is_back(const Step *step, int column) {
    const Alarms *alarms = step->alarms;
    const Sensor *sensor = sensor_of(alarms, column);
    Lately lately = lately_of(alarms, column);
    if (!alarms->watch.adapts &&
        fence_excludes(&alarms->watch.fences[column], reading_of(step, column)))
        return false;
    if (sensor->drift.open)
        return fabs(lately.slow) < DRIFTED / 2;
    return lately.unit > 0 && fabs(lately.level - sensor->level_before) < RECOVERED;
}

/* An offset has stopped growing by the time that its slow average has settled. */
static void notice_drift(const Step *step, int column) {
    enum { SETTLING_ROWS = 768 };
    Alarms *alarms = step->alarms;
    Sensor *sensor = sensor_of(alarms, column);
    Lately lately = lately_of(alarms, column);
    if (alarms->rows - sensor->raised <= SETTLING_ROWS)
        sensor->level_after = lately.slow;
    if (sensor->outlier.open && fabs(lately.slow) > 2 * fabs(sensor->level_after) + DRIFTED) {
        clear_outliers(step, column, true);
        turn(step,
             alarm_of(ALARM_DRIFT, column, reading_of(step, column) - lately.level * lately.unit));
    }
}

/* The last alarm stands for as long as there are outliers, whoever is to blame by then. */
void review_outliers(const Step *step) {
    Alarms *alarms = step->alarms;
    const int *open = alarms->open;
    for (int j = 0; open[ALARM_OUTLIER] + open[ALARM_DRIFT] > 0 && j < alarms->watch.schema->width;
         j++) {
        Sensor *sensor = sensor_of(alarms, j);
        if (!is_open(sensor))
            continue;
        notice_drift(step, j);
        latch_count(&sensor->outlier, !is_back(step, j) || alarms->settled < LOOK_ROWS, LOOK_ROWS);
        bool is_last = alarms->is_upset && open[ALARM_OUTLIER] + open[ALARM_DRIFT] == 1;
        if (sensor->outlier.good >= QUIET_ROWS && !is_last)
            clear_outliers(step, j, false);
    }
}
