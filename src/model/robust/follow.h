/* Reweighting for points in time order. It takes in all that are under the limit, again and again,
 * so that the cloud follows drift and the ends of a cycle's curves. It follows neither a step, nor
 * a sensor that was steady and then runs away. */
#pragma once

#include "model/robust/estimate.h"

/* Until the cloud stops growing. */
bool follow_fully(Estimator *estimator, Fit *fit);

/* One round, which cannot get far. */
bool follow_once(Estimator *estimator, Fit *fit);
