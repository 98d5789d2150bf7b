/* All that is known about how one table is written. csv/layout.c finds a file's lines and names,
 * and infer/ the columns' kinds; a file and a stream are then read by the same parser. */
#pragma once

#include "base/isa.h"
#include "input/cells/rule.h"
#include "input/csv/records.h"
#include "table/source.h"

enum { MOST_FACTS = 12, MOST_WARNINGS = 6 };

/* A column of names has one for each batch. */
static inline int most_categories(const Column *column) {
    return column->is_name ? 2000000 : 100000;
}

/* Owns a format's columns, rules and dictionaries, for all the files that have the same. */
typedef struct ColumnStore ColumnStore;

typedef struct {
    const char *name;
    Isa isa;
    Dialect dialect;
    bool has_header, quotes_all_text;
    bool is_live; /* a cell that is not valid text then counts as missing, since the run must go on
                   */
    Schema schema;
    Dictionary *names; /* a name's code is its column */
    CellRule *rules;
    ColumnStore *store;

    /* From --missing. */
    TextList missing;
    double *missing_numbers;
    int missing_number_count;

    Fact facts[MOST_FACTS];
    int fact_count;
    const char *warnings[MOST_WARNINGS];
    int warning_count;
    Arena arena;
} Format;

/* Starts a format, with its own copies of the name and of --missing. */
bool format_init(Format *format, const char *name, const Options *options, Isa isa, Error *error);

/* Where the columns, their texts and their rules are kept. */
Arena *format_column_arena(Format *format);

/* If two finished formats have the same columns, the first gives up its own for the other's. */
bool format_share_columns(Format *format, const Format *other);

/* Whether --missing names this text. */
bool format_is_missing(const Format *format, Text cell);

/* The texts must last as long as the format. NULL, from its arena, is left to the arena's flag. */
void format_add_fact(Format *format, const char *name, const char *value);
void format_warn(Format *format, const char *warning);
void format_free(Format *format);

/* These set `error` and return false. */
bool format_fail_encoding(const Format *format, int64_t line, Error *error);
bool format_fail_long_line(const char *name, Error *error);
