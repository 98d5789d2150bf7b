#include "output/terminal/grid.h"

#include <string.h>

#include "base/text.h"

enum { GUTTER = 2 };

void grid_add_row(Grid *grid, const char *const *cells) {
    buffer_append(&grid->cells, cells, (size_t)grid->width * sizeof *cells);
}

static int width_of(const char *cell) {
    return text_width(cell, strlen(cell));
}

static void put_row(const Grid *grid, const int *widths, const char *const *cells, Buffer *text) {
    int owed = 0; /* spaces wait for the next cell, so that no line ends in one */
    for (int j = 0; j < grid->width; j++) {
        if (widths[j] == 0)
            continue;
        int padding = widths[j] - width_of(cells[j]);
        bool numeric = grid->columns[j].numeric;
        owed += numeric ? padding : 0;
        if (*cells[j]) {
            text_format(text, "%*s%s", owed, "", cells[j]);
            owed = 0;
        }
        owed += GUTTER + (numeric ? 0 : padding);
    }
    text_put(text, "\n");
}

void grid_finish(Grid *grid, Buffer *text) {
    const char *const *cells = grid->cells.data;
    int64_t count = BUFFER_COUNT(&grid->cells, const char *);
    int widths[GRID_MOST_COLUMNS] = {0};
    const char *titles[GRID_MOST_COLUMNS] = {0};
    for (int j = 0; j < grid->width; j++) {
        titles[j] = grid->columns[j].title;
        for (int64_t i = j; i < count; i += grid->width)
            if (*cells[i])
                widths[j] = MAX(widths[j], MAX(width_of(cells[i]), width_of(titles[j])));
    }
    put_row(grid, widths, titles, text);
    for (int64_t i = 0; i < count; i += grid->width)
        put_row(grid, widths, cells + i, text);
    text->failed |= grid->cells.failed;
    buffer_free(&grid->cells);
}
