#include "demo.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "console.h"
#include "deliver.h"
#include "machine.h"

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

static char *put_header(char *end) {
    end = stpcpy(end, "time,resin,shift");
    for (int j = 0; j < SENSOR_COUNT; j++)
        end = put_word(end, sensors[j].name);
    end = stpcpy(end, ",scrap\n,,");
    for (int j = 0; j < SENSOR_COUNT; j++)
        end = put_word(end, sensors[j].unit);
    return stpcpy(end, ",\n");
}

static char *put_shot(char *end, int64_t index, const Shot *shot) {
    time_t when = FIRST_SHOT + index * SHOT_SECONDS;
    struct tm calendar;
    end += strftime(end, LONGEST_LINE, "%F %T", gmtime_r(&when, &calendar));
    end = put_word(put_word(end, shot->resin), shot->shift);
    for (int j = 0; j < SENSOR_COUNT; j++)
        end = put_reading(end, shot->readings[j], sensors[j].decimals);
    return stpcpy(put_word(end, shot->scrap ? "yes" : "no"), "\n");
}

bool demo_would_destroy(const char *path) {
    struct stat about;
    if (is_standard_output(path) || stat(path, &about) != 0 || !S_ISREG(about.st_mode) ||
        about.st_size == 0)
        return false;
    char header[LONGEST_LINE], found[LONGEST_LINE];
    size_t length = (size_t)(put_header(header) - header);
    FILE *file = fopen(path, "re");
    if (!file)
        return true;
    bool is_log = fread(found, 1, length, file) == length && memcmp(found, header, length) == 0;
    fclose(file);
    return !is_log;
}

astray_status demo_write(astray_file *file, int64_t rows, uint64_t seed, astray_error *error) {
    char chunk[CHUNK_BYTES + LONGEST_LINE];
    char *end = put_header(chunk);
    Machine machine = machine_start(rows, seed);
    for (int64_t i = 0; i < rows; i++) {
        Shot shot;
        machine_shoot(&machine, &shot);
        end = put_shot(end, i, &shot);
        if (end - chunk < CHUNK_BYTES && i + 1 < rows)
            continue;
        if (astray_file_write(file, chunk, (size_t)(end - chunk), error))
            return error->status;
        end = chunk;
        console_progress(NULL, "Simulating", (double)i / (double)rows);
    }
    return ASTRAY_OK;
}
