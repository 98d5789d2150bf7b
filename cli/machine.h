/* A simulated injection moulding machine that logs one row for each shot.
 *
 * Three things are wrong with it, for astray to find:
 * - When the hydraulic oil is above 52 degC and the resin is PA66, the check ring leaks, and the
 *   cushion of melt that is left after injection comes out about 0.9 mm short.
 * - Now and then, electrical noise puts a spike on one sensor.
 * - Late in the log, the dryer's dew-point sensor sticks. */
#pragma once

#include <stdint.h>

enum { SHOT_SECONDS = 12, SENSOR_COUNT = 24, DRIVER_COUNT = 6 };

typedef struct {
    const char *name, *unit;
    int decimals;
    double nominal, noise;
    double response[DRIVER_COUNT]; /* to one standard deviation of each driver */
} Sensor;

extern const Sensor sensors[SENSOR_COUNT];

typedef struct {
    const char *resin, *shift;
    double readings[SENSOR_COUNT];
    int scrap;
} Shot;

typedef struct {
    uint64_t random;
    int64_t shot, shots;
    double drivers[DRIVER_COUNT];
    double stuck_reading;
} Machine;

/* A machine that will make `shots` shots. */
Machine machine_start(int64_t shots, uint64_t seed);
void machine_shoot(Machine *machine, Shot *shot);

/* Its next random number. */
double machine_uniform(Machine *machine);
double machine_normal(Machine *machine);
