/* The columns of a table. Every cell is a double, with NaN for a missing one. */
#pragma once

#include "base/common.h"
#include "table/dictionary.h"

typedef enum {
    KIND_NUMBER,
    KIND_TIME,     /* seconds since 1970 on the table's own clock */
    KIND_CATEGORY, /* a code in the column's dictionary */
    KIND_TEXT      /* free text: not read, so always NaN */
} ColumnKind;

typedef struct {
    const char *name; /* UTF-8, unique and not empty */
    const char *unit; /* "" if the input gives none */
    ColumnKind kind;
    Dictionary *categories; /* for KIND_CATEGORY */
    bool is_reading;        /* known to be no counter or time, whatever it looks like */
    bool is_name; /* of batches or machines: it holds numbers only if they say all that its text
                     does */
} Column;

/* In a schema that a table is expected to have: the table keeps its own zone. */
enum { OWN_OFFSET = INT32_MIN };

typedef struct {
    Column *columns;
    int width;
    int time; /* the column that orders the rows, or NONE; a KIND_NUMBER if the user names one */
    /* Times that carry a zone are moved to the first one's, which is this many seconds east of
     * UTC, so that they print as the user reads them. */
    int utc_offset;
    bool decimal_comma; /* so a table that is like this one probably has them too */
} Schema;

/* The column of that name, or NONE. */
int schema_find(const Schema *schema, const char *name);

/* Likewise, but a name that is not there is an error, which cites `option` and suggests one. */
bool schema_require(const Schema *schema, const char *name, const char *option, int *column,
                    Error *error);

/* Whether a cell of the time column is a date. A count, or a time of day, may start again in each
 * export. */
static inline bool time_is_date(const Schema *schema, double time) {
    enum { YEAR_1980 = 315532800 };
    return schema->time != NONE && schema->columns[schema->time].kind == KIND_TIME &&
           time > YEAR_1980;
}
