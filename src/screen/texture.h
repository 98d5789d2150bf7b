/* How a sensor's readings move from row to row, which says what a flat or straight stretch means.
 */
#pragma once

#include "screen/profile.h"
#include "screen/spells.h"

typedef struct {
    Rests rests;
    /* It often glides, as a ramped set-point or a historian's compressed trend does. */
    bool is_smooth;
    /* Readings this close to a straight line are on it. 0 if the sensor is too quiet to tell. */
    double line_tolerance;
} Texture;

Texture texture_of(const Block *sample, int column, const Profile *profile);
