/* One worksheet as comma-separated text. */
#pragma once

#include "input/staging.h"
#include "input/xlsx/workbook.h"

/* Adds a line for each of the sheet's rows, all with the same number of fields; or nothing, if it
 * has no cells. */
bool sheet_to_csv(const Workbook *workbook, const Sheet *sheet, Staging *staging, Error *error);
