/* Which stretch an outlier row is a part of, if any. */
#pragma once

#include "explain/outlier.h"
#include "model/stretch.h"

/* The rows in which it may claim outliers: a few more than its own, as a fault's edges are ragged.
 */
RowRange stretch_reach(const Stretch *stretch);

/* The place of the most serious that accounts for the outlier, or NONE. A spike in another sensor,
 * or one that is far larger, is an event of its own. */
int stretch_claiming(const StretchList *list, const Outlier *outlier);

/* The place of one that flags rows, and has the outlier's row and main suspect; or NONE. */
int stretch_flagging(const StretchList *list, const Outlier *outlier);
