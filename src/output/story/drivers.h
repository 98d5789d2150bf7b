/* What goes with an outcome, in sentences. They are as those of story.h. */
#pragma once

#include "output/story/phrases.h"

/* "50 minutes earlier", or "300 rows earlier" without a clock. */
const char *story_lag(const Speaker *speaker, int lag);
/* The same in seconds; NaN without a clock. */
double lag_seconds(const Findings *findings, int lag);

/* One for the columns that the target's drivers refer to: with --batch, those are features. */
Speaker speaker_for_drivers(const Speaker *speaker);
/* The part of a batch that such a column was measured in, or NULL. */
const char *driver_phase_name(const Speaker *speaker, int column);

/* The speaker is from speaker_for_drivers.
 * "melt_temp, 50 minutes earlier: 2.0 g more for each degC (44%)" */
const char *story_driver(const Speaker *speaker, const Driver *driver);
/* Why the target has no driver or rule: too few cases, or no pattern. "" if it has one. */
const char *story_no_drivers(const Speaker *speaker);
/* "Before its events: oil_temp is high 2 minutes earlier." */
const char *story_early_signs(const Speaker *speaker, int fault);
/* "1,985 of the 2,000 results in lab.csv matched a row." */
const char *story_join(const Speaker *speaker);
