/* A cell's value as a field of CSV. Text is always quoted, and a stored number never is, unless it
 * is to have a decimal comma. */
#pragma once

#include "input/xlsx/workbook.h"

void spell_text(Buffer *line, const char *text, size_t length);
void spell_number(Buffer *line, const Workbook *workbook, Shown shown, const char *text,
                  size_t length);
