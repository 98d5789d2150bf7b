/* A table for the terminal, each column as wide as its widest cell. */
#pragma once

#include "base/buffer.h"

typedef struct {
    const char *title;
    bool numeric; /* aligned to the right */
} GridColumn;

enum { GRID_MOST_COLUMNS = 10 };

/* Set the first two members, and leave the rest zero. */
typedef struct {
    const GridColumn *columns;
    int width;
    Buffer cells;
} Grid;

/* One printable text for each column. They must outlive the grid. */
void grid_add_row(Grid *grid, const char *const *cells);

/* Appends the table, without any column whose cells are all empty, and frees the grid. */
void grid_finish(Grid *grid, Buffer *text);
