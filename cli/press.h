/* A simulated moulding press that logs five rows a second, through the steps of each shot.
 *
 * Two things are wrong with it, and neither shows in any one row:
 * - On some shots of PA66, the cavity pressure is about 8 bar low while the pressure is held.
 * - Now and then, dosing takes a quarter longer. */
#pragma once

#include <stdbool.h>

#include "machine.h"

enum { PRESS_ROWS_PER_SECOND = 5, PRESS_SENSOR_COUNT = 7 };

extern const Sensor press_sensors[PRESS_SENSOR_COUNT];

typedef struct {
    Machine machine;     /* for its random numbers, and the number of the shot */
    int step, row, rows; /* the row within the step, and how many that has */
    double viscosity, warmth;
    bool leaks, starves;
} Press;

typedef struct {
    int64_t shot;
    const char *step, *resin;
    double readings[PRESS_SENSOR_COUNT];
} PressRow;

Press press_start(uint64_t seed);
void press_advance(Press *press, PressRow *row);
