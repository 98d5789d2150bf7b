#include "demo.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "press.h"

enum { CHUNK_BYTES = 1 << 16, LONGEST_LINE = 1024 };

static const time_t FIRST_SHOT = 1772431200; /* 2026-03-02 06:00 */

/* Many times as fast as printf, which matters for logs of millions of rows. */
static char *put_reading(char *end, double reading, int decimals) {
    static const double scales[] = {1, 10, 100, 1000};
    long units = lrint(fabs(reading) * scales[decimals]);
    char digits[24];
    int count = 0;
    for (; units > 0 || count <= decimals; units /= 10)
        digits[count++] = (char)('0' + units % 10);
    *end++ = ',';
    if (reading < 0)
        *end++ = '-';
    while (count > 0) {
        if (count == decimals)
            *end++ = '.';
        *end++ = digits[--count];
    }
    return end;
}

static char *put_word(char *end, const char *word) {
    return stpcpy(stpcpy(end, ","), word);
}

static char *put_header(char *end, bool in_shots) {
    const Sensor *logged = in_shots ? press_sensors : sensors;
    int count = in_shots ? PRESS_SENSOR_COUNT : SENSOR_COUNT;
    end = stpcpy(end, in_shots ? "time,shot,step,resin" : "time,resin,shift");
    for (int j = 0; j < count; j++)
        end = put_word(end, logged[j].name);
    end = stpcpy(end, in_shots ? "\n,,," : ",scrap\n,,");
    for (int j = 0; j < count; j++)
        end = put_word(end, logged[j].unit);
    return stpcpy(end, in_shots ? "\n" : ",\n");
}

static char *put_time(char *end, int64_t seconds) {
    time_t when = FIRST_SHOT + seconds;
    struct tm calendar;
    return end + strftime(end, LONGEST_LINE, "%F %T", gmtime_r(&when, &calendar));
}

static char *put_press_row(char *end, int64_t index, Press *press) {
    PressRow row;
    press_advance(press, &row);
    end = put_time(end, index / PRESS_ROWS_PER_SECOND);
    *end++ = '.';
    *end++ = (char)('0' + index % PRESS_ROWS_PER_SECOND * 10 / PRESS_ROWS_PER_SECOND);
    end = put_word(put_word(put_reading(end, (double)row.shot, 0), row.step), row.resin);
    for (int j = 0; j < PRESS_SENSOR_COUNT; j++)
        end = put_reading(end, row.readings[j], press_sensors[j].decimals);
    return stpcpy(end, "\n");
}

static char *put_shot(char *end, int64_t index, Machine *machine) {
    Shot shot;
    machine_shoot(machine, &shot);
    end = put_time(end, index * SHOT_SECONDS);
    end = put_word(put_word(end, shot.resin), shot.shift);
    for (int j = 0; j < SENSOR_COUNT; j++)
        end = put_reading(end, shot.readings[j], sensors[j].decimals);
    return stpcpy(put_word(end, shot.scrap ? "yes" : "no"), "\n");
}

static bool is_earlier_log(const char *path, bool in_shots) {
    char header[LONGEST_LINE], found[LONGEST_LINE];
    size_t length = (size_t)(put_header(header, in_shots) - header);
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    bool is_log = fread(found, 1, length, file) == length && memcmp(found, header, length) == 0;
    fclose(file);
    return is_log;
}

bool demo_is_log(const char *path) {
    return is_earlier_log(path, false) || is_earlier_log(path, true);
}

bool demo_write(DemoPlan plan, DemoWriter writer, void *user) {
    char chunk[CHUNK_BYTES + LONGEST_LINE];
    char *end = put_header(chunk, plan.in_shots);
    Machine machine = machine_start(plan.rows, plan.seed);
    Press press = press_start(plan.seed);
    for (int64_t i = 0; i < plan.rows; i++) {
        end = plan.in_shots ? put_press_row(end, i, &press) : put_shot(end, i, &machine);
        if (end - chunk < CHUNK_BYTES && i + 1 < plan.rows)
            continue;
        if (!writer(user, chunk, (size_t)(end - chunk), (double)i / (double)plan.rows))
            return false;
        end = chunk;
    }
    return true;
}
