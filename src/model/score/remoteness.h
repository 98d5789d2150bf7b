/* With no time order, a window is one row, and other times are other rows. A row's remoteness is
 * the city-block distance within which a tenth of the table lies (Ramaswamy, Rastogi and Shim
 * 2000). The mixture gives a rare group of rows a Gaussian of its own, however far out it is, and
 * this is what still shows it. */
#pragma once

#include "kernels/neighbours.h"
#include "model/mixture/mixture.h"
#include "model/score/combine.h"
#include "model/signals.h"

typedef struct {
    References references; /* none if the test is not used */
    Calibration calibration;
    bool flags; /* or else it only ranks */
} Remoteness;

/* In spreads. Identical rows still need a logarithm. */
static const float LEAST_REACH = 0.01F;

/* Sets each point's deviate. `work` is as the kernel needs it. */
void remoteness_measure(const Remoteness *remoteness, Isa isa, const Points *points, float *work,
                        float *deviates);

/* It points to the cell that is furthest from its column's median. */
Evidence remoteness_evidence(const Signals *signals, const Points *points, int i, float deviate);
