/* Ramps: stretches in which a noisy sensor follows a sloping straight line, as it does where a
 * historian has filled a gap by interpolation.
 *
 * A ramp has second differences near zero and keeps to its chord. Workers find the pieces in their
 * blocks, probing one row in sixteen, and a tally joins them in order. */
#pragma once

#include "screen/spells.h"

typedef struct {
    int column;
    Spell spell; /* its value is the first reading */
    double last_value;
} Ramp;

/* Appends the long ramps in a block's column, and those of any length at its ends. */
void ramps_find(const Slice *slice, int column, double tolerance, Buffer *ramps);

/* Set the tolerance and leave the rest zero. */
typedef struct {
    double tolerance;
    Ramp open;
    Spell longest;
    SpellCount count;
} RampTally;

void ramp_tally_add(RampTally *tally, const Ramp *ramp);
void ramp_tally_close(RampTally *tally);
