/* With --adapt, each lasting change that is taken for normal is told once. It is a sensor's slow
 * error that has moved or, since a sensor that wanders has next to no error, its reading. */
#include <math.h>

#include "explain/alarms/latch.h"

enum {
    LASTING_LOOKS = 3,
    SETTLING_ROWS = 512 /* after a change, the slow errors take this long to arrive */
};

/* In the standard deviations of an error, and as a share of what has been told already. */
static const double LEAST_CHANGE = 3, LEAST_SHARE = 0.5;
/* Of the known range's width, at either end. */
static const double ROOM = 0.5;

void begin_changes(const Fence *fence, Sensor *sensor) {
    sensor->known_low = fence->usual_low;
    sensor->known_high = fence->usual_high;
}

static bool is_beyond(const Sensor *sensor, double value) {
    double room = ROOM * (sensor->known_high - sensor->known_low);
    return value < sensor->known_low - room || value > sensor->known_high + room;
}

/* Over 1, it is to be told. A passing fault has left the quick level before the slow one moves. */
static double change_of(const Sensor *sensor, Lately lately) {
    double slow = lately.slow - sensor->told_level, quick = lately.level - sensor->told_level;
    double least = MAX(LEAST_CHANGE, LEAST_SHARE * fabs(sensor->told_level));
    return slow * quick > 0 ? MIN(fabs(slow), fabs(quick)) / least : 0;
}

static void take_in(const Step *step, int column) {
    Sensor *sensor = sensor_of(step->alarms, column);
    double value = reading_of(step, column);
    if (sensor->drift.open)
        clear_outliers(step, column, true);
    sensor->told_level = recent_of(step->alarms->watch.recent, column).level;
    if (sensor->looks_beyond == 0)
        return;
    sensor->known_low = MIN(sensor->known_low, value);
    sensor->known_high = MAX(sensor->known_high, value);
    sensor->looks_beyond = 0;
}

void watch_changes(const Step *step) {
    Alarms *alarms = step->alarms;
    const Watch *watch = &alarms->watch;
    int moved = NONE;
    double most = 1;
    for (int j = 0; j < watch->schema->width; j++) {
        Sensor *sensor = sensor_of(alarms, j);
        if (!watch->fences[j].watched || isnan(reading_of(step, j)))
            continue;
        sensor->looks_beyond =
            is_beyond(sensor, reading_of(step, j)) ? sensor->looks_beyond + 1 : 0;
        double size = change_of(sensor, recent_of(watch->recent, j)) +
                      2 * (sensor->looks_beyond >= LASTING_LOOKS);
        moved = size > most ? j : moved;
        most = MAX(size, most);
    }
    if (moved == NONE || alarms->since_told < SETTLING_ROWS)
        return;
    Lately lately = recent_of(watch->recent, moved);
    bool by_error = change_of(sensor_of(alarms, moved), lately) > 1 &&
                    sensor_of(alarms, moved)->looks_beyond == 0;
    double expected = by_error ? reading_of(step, moved) - lately.level * lately.unit
                               : watch->fences[moved].typical;
    turn(step, alarm_of(ALARM_CHANGE, moved, expected));
    alarms->since_told = 0;
    for (int j = 0; j < watch->schema->width; j++)
        take_in(step, j);
}
