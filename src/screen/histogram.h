/* A column's shape, for drawing, from the sorted sample. */
#pragma once

#include "screen/column.h"

/* `column` has its groups. */
Histogram histogram_of(const ColumnScreen *column, const Profile *profile);
