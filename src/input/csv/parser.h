/* Rows of text into a block. Up to TILE_ROWS rows are split, by the fast scanner where it can and
 * the tolerant one where not, and are then converted column by column. */
#pragma once

#include "input/format.h"

/* One thread's scratch space. */
typedef struct Parser Parser;

/* Both arguments outlive it; `wanted` may be NULL for all. NULL if memory runs out. */
Parser *parser_new(const Format *format, const bool *wanted);
void parser_free(Parser *parser);

/* Reads rows `*row` to `end` - 1, or as many as the text has, and moves `*row` on. */
bool parser_read(Parser *parser, Scanner *scanner, int64_t *row, int64_t end, Block *block,
                 ReadNotes *notes, Error *error);

/* Notes that the file's last line was cut off. */
void parser_note_cut(const Format *format, int64_t line, ReadNotes *notes);
