#include "machine.h"

#include <math.h>
#include <stdbool.h>

/* The slow influences that make sensors move together. */
enum { HALL, OIL, HEATING, VISCOSITY, COOLANT, DOSING };

/* The share of itself that each driver keeps from one shot to the next. */
static const double MEMORY[DRIVER_COUNT] = {[HALL] = 0.995,     [OIL] = 0.985,    [HEATING] = 0.9,
                                            [VISCOSITY] = 0.95, [COOLANT] = 0.97, [DOSING] = 0.3};

/* The sensors that the faults are about. */
enum { OIL_TEMP, CUSHION, DEW_POINT };

const Sensor sensors[SENSOR_COUNT] = {
    [OIL_TEMP] = {"oil_temp", "degC", 1, 47.5, 0.3, {[OIL] = 2.4, [HALL] = 0.6}},
    [CUSHION] = {"cushion", "mm", 2, 5.2, 0.05, {[DOSING] = 0.35, [VISCOSITY] = 0.15}},
    [DEW_POINT] = {"dryer_dew_point", "degC", 1, -38, 0.6, {[HALL] = 0.5}},
    {"hall_temp", "degC", 1, 23, 0.15, {[HALL] = 1.8}},
    {"barrel_temp_1", "degC", 1, 255, 0.3, {[HEATING] = 1.1, [HALL] = 0.2}},
    {"barrel_temp_2", "degC", 1, 268, 0.3, {[HEATING] = 1.3}},
    {"barrel_temp_3", "degC", 1, 276, 0.3, {[HEATING] = 1.4}},
    {"nozzle_temp", "degC", 1, 281, 0.4, {[HEATING] = 1.6, [VISCOSITY] = 0.3}},
    {"heater_power", "kW", 2, 9.4, 0.08, {[HEATING] = 0.3, [HALL] = -0.15}},
    {"mould_temp_fixed", "degC", 1, 78, 0.25, {[COOLANT] = 1.5, [HEATING] = 0.3}},
    {"mould_temp_moving", "degC", 1, 74, 0.25, {[COOLANT] = 1.4, [HEATING] = 0.2}},
    {"coolant_in", "degC", 1, 17, 0.12, {[COOLANT] = 0.9, [HALL] = 0.2}},
    {"coolant_out", "degC", 1, 22, 0.12, {[COOLANT] = 1.0, [HALL] = 0.2, [HEATING] = 0.1}},
    {"coolant_flow", "l/min", 1, 42, 0.3, {[COOLANT] = -0.8}},
    {"injection_pressure", "bar", 0, 1180, 6, {[VISCOSITY] = 32, [HEATING] = -11}},
    {"cavity_pressure", "bar", 0, 460, 4, {[VISCOSITY] = -12, [DOSING] = 7, [HEATING] = 5}},
    {"hold_pressure", "bar", 1, 620, 1.5, {[VISCOSITY] = 3}},
    {"fill_time", "s", 3, 1.42, 0.005, {[VISCOSITY] = 0.022, [HEATING] = -0.007}},
    {"dosing_time", "s", 2, 4.8, 0.03, {[DOSING] = 0.11, [VISCOSITY] = 0.08}},
    {"dosing_stroke", "mm", 2, 86, 0.04, {[DOSING] = 0.38}},
    {"screw_torque", "Nm", 0, 410, 3, {[VISCOSITY] = 14, [HEATING] = -5}},
    {"clamp_force", "kN", 0, 1800, 4, {[COOLANT] = 7}},
    {"pump_current", "A", 1, 38, 0.25, {[VISCOSITY] = 0.9, [DOSING] = 0.2}},
    {"part_weight", "g", 2, 48.6, 0.03, {[DOSING] = 0.09, [VISCOSITY] = -0.06, [COOLANT] = -0.03}},
};

enum { PA66 = 1, SHOTS_PER_LOT = 330, SHOTS_PER_SHIFT = 8 * 3600 / SHOT_SECONDS };
static const char *const RESINS[] = {"PA6", [PA66] = "PA66", "PBT"};
static const char *const SHIFTS[] = {"early", "late", "night"};

static const double LEAK_OIL_TEMP = 52, LEAK_MM = 0.9, LEAK_RATE = 0.97;
static const double SPIKE_RATE = 0.0006, STICKS_AT = 0.88;
static const double SCRAP_RATE = 0.004, LEAK_SCRAP_RATE = 0.6;

/* SplitMix64 (Steele, Lea and Flood 2014); strictly between 0 and 1. */
double machine_uniform(Machine *machine) {
    uint64_t bits = machine->random += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return ((double)((bits ^ bits >> 31) >> 12) + 0.5) * 0x1p-52;
}

double machine_normal(Machine *machine) {
    double radius = sqrt(-2 * log(machine_uniform(machine)));
    return radius * cos(2 * M_PI * machine_uniform(machine));
}

Machine machine_start(int64_t shots, uint64_t seed) {
    return (Machine){.random = seed, .shots = shots};
}

static void read_sensors(Machine *machine, double *readings) {
    for (int k = 0; k < DRIVER_COUNT; k++)
        machine->drivers[k] = MEMORY[k] * machine->drivers[k] +
                              sqrt(1 - MEMORY[k] * MEMORY[k]) * machine_normal(machine);
    for (int j = 0; j < SENSOR_COUNT; j++) {
        readings[j] = sensors[j].nominal + sensors[j].noise * machine_normal(machine);
        for (int k = 0; k < DRIVER_COUNT; k++)
            readings[j] += sensors[j].response[k] * machine->drivers[k];
    }
}

static void add_spike(Machine *machine, double *readings) {
    int j = (int)(machine_uniform(machine) * SENSOR_COUNT);
    double size = (60 + 40 * machine_uniform(machine)) * sensors[j].noise;
    readings[j] += machine_uniform(machine) < 0.5 ? size : -size;
}

void machine_shoot(Machine *machine, Shot *shot) {
    int resin = (int)(machine->shot / SHOTS_PER_LOT % 3);
    shot->resin = RESINS[resin];
    shot->shift = SHIFTS[machine->shot / SHOTS_PER_SHIFT % 3];
    read_sensors(machine, shot->readings);

    bool leaks = resin == PA66 && shot->readings[OIL_TEMP] > LEAK_OIL_TEMP + 0.05 &&
                 machine_uniform(machine) < LEAK_RATE;
    if (leaks)
        shot->readings[CUSHION] -= LEAK_MM;
    shot->scrap = machine_uniform(machine) < (leaks ? LEAK_SCRAP_RATE : SCRAP_RATE);
    if (machine_uniform(machine) < SPIKE_RATE)
        add_spike(machine, shot->readings);
    if ((double)machine->shot++ < STICKS_AT * (double)machine->shots)
        machine->stuck_reading = shot->readings[DEW_POINT];
    shot->readings[DEW_POINT] = machine->stuck_reading;
}
