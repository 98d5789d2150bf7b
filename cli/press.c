#include "press.h"

#include <math.h>

enum { CLOSE, INJECT, HOLD, DOSE, COOL, OPEN, STEP_COUNT };
enum { CAVITY_PRESSURE };
enum { VISCOSITY, WARMTH };

static const char *const STEPS[] = {"close", "inject", "hold", "dose", "cool", "open"};
static const double STEP_SECONDS[] = {2, 2, 5, 4, 5, 2};

/* `nominal` is not used: a reading follows its course. A response is a share of the reading. */
const Sensor press_sensors[PRESS_SENSOR_COUNT] = {
    [CAVITY_PRESSURE] = {"cavity_pressure", "bar", 1, 0, 3, {[VISCOSITY] = -0.004}},
    {"injection_pressure", "bar", 0, 0, 6, {[VISCOSITY] = 0.012}},
    {"screw_position", "mm", 2, 0, 0.1, {[VISCOSITY] = 0.002}},
    {"screw_torque", "Nm", 0, 0, 4, {[VISCOSITY] = 0.015}},
    {"clamp_force", "kN", 0, 0, 6, {[WARMTH] = 0.003}},
    {"mould_temp", "degC", 1, 0, 0.2, {[WARMTH] = 0.01}},
    {"nozzle_temp", "degC", 1, 0, 0.3, {[WARMTH] = 0.002, [VISCOSITY] = -0.002}}};

/* Each sensor's value as each step starts; it moves in a straight line to the next. */
static const double COURSES[PRESS_SENSOR_COUNT][STEP_COUNT] = {
    {20, 20, 460, 380, 120, 20},   {60, 60, 1150, 620, 90, 60},         {86, 86, 12, 5, 86, 86},
    {30, 30, 30, 410, 380, 30},    {100, 1800, 1820, 1810, 1800, 1790}, {74, 74, 79, 82, 79, 75},
    {280, 280, 284, 282, 281, 280}};

enum { SHOTS_PER_LOT = 40 };
static const double LEAK_BAR = 8, LEAK_RATE = 0.08, STARVED_RATE = 0.006, STARVED_LENGTH = 1.25;
static const double WARMTH_MEMORY = 0.98, LENGTH_SPREAD = 0.015;

static bool runs_pa66(const Press *press) {
    return press->machine.shot / SHOTS_PER_LOT % 3 == 1;
}

Press press_start(uint64_t seed) {
    return (Press){.machine = machine_start(0, seed), .step = OPEN};
}

static void begin_shot(Press *press) {
    Machine *machine = &press->machine;
    machine->shot++;
    press->viscosity = machine_normal(machine);
    press->warmth = WARMTH_MEMORY * press->warmth +
                    sqrt(1 - WARMTH_MEMORY * WARMTH_MEMORY) * machine_normal(machine);
    press->leaks = runs_pa66(press) && machine_uniform(machine) < LEAK_RATE;
    press->starves = machine_uniform(machine) < STARVED_RATE;
}

static void begin_step(Press *press) {
    press->step = (press->step + 1) % STEP_COUNT;
    if (press->step == CLOSE)
        begin_shot(press);
    double length = 1 + LENGTH_SPREAD * machine_normal(&press->machine);
    if (press->step == DOSE && press->starves)
        length *= STARVED_LENGTH;
    press->rows = (int)lrint(PRESS_ROWS_PER_SECOND * STEP_SECONDS[press->step] * length);
    press->row = 0;
}

void press_advance(Press *press, PressRow *row) {
    if (press->row == press->rows)
        begin_step(press);
    double progress = (press->row++ + 0.5) / press->rows;
    row->shot = press->machine.shot;
    row->step = STEPS[press->step];
    row->resin = runs_pa66(press) ? "PA66" : "PA6";
    for (int j = 0; j < PRESS_SENSOR_COUNT; j++) {
        const Sensor *sensor = &press_sensors[j];
        double from = COURSES[j][press->step], to = COURSES[j][(press->step + 1) % STEP_COUNT];
        double gain = 1 + sensor->response[VISCOSITY] * press->viscosity +
                      sensor->response[WARMTH] * press->warmth;
        row->readings[j] = (from + (to - from) * progress) * gain +
                           sensor->noise * machine_normal(&press->machine);
    }
    if (press->step == HOLD && press->leaks)
        row->readings[CAVITY_PRESSURE] -= LEAK_BAR;
}
