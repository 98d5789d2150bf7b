#include "values.h"

#include <string.h>

SEXP list_get(SEXP list, const char *name) {
    SEXP names = Rf_getAttrib(list, R_NamesSymbol);
    for (R_xlen_t i = 0; i < Rf_xlength(names); i++)
        if (strcmp(CHAR(STRING_ELT(names, i)), name) == 0)
            return VECTOR_ELT(list, i);
    return R_NilValue;
}

const char *text_at(SEXP strings, R_xlen_t index) {
    if (Rf_isNull(strings) || STRING_ELT(strings, index) == NA_STRING)
        return NULL;
    SEXP string = STRING_ELT(strings, index);
    return Rf_getCharCE(string) == CE_BYTES ? CHAR(string) : Rf_translateCharUTF8(string);
}

const char *path_at(SEXP strings, R_xlen_t index) {
    return Rf_isNull(strings) ? NULL : Rf_translateChar(STRING_ELT(strings, index));
}

/* ---- Tables ---- */

/* A log repeats its strings in runs, and each run is translated once. */
static const char **texts_of(SEXP strings, R_xlen_t first, R_xlen_t count) {
    const SEXP *cells = STRING_PTR_RO(strings) + first;
    const char **texts = (const char **)R_alloc(count + 1, sizeof *texts);
    for (R_xlen_t i = 0; i < count; i++)
        texts[i] = i > 0 && cells[i] == cells[i - 1] ? texts[i - 1] : text_at(strings, first + i);
    return texts;
}

static astray_column column_of(SEXP description, R_xlen_t rows) {
    SEXP cells = list_get(description, "cells"), categories = list_get(description, "categories");
    R_xlen_t first = (R_xlen_t)Rf_asReal(list_get(description, "offset"));
    astray_column column = {.name = text_at(list_get(description, "name"), 0),
                            .unit = text_at(list_get(description, "unit"), 0),
                            .is_time = Rf_asLogical(list_get(description, "is_time")) == TRUE,
                            .is_reading = Rf_inherits(cells, "astray_readings")};
    if (Rf_isString(cells)) {
        column.type = ASTRAY_STRING;
        column.cells = texts_of(cells, first, rows);
    } else if (Rf_isReal(cells)) {
        column.type = Rf_inherits(cells, "integer64") ? ASTRAY_INT64 : ASTRAY_FLOAT64;
        column.cells = REAL_RO(cells) + first;
    } else {
        column.type = ASTRAY_INT32;
        column.cells = (Rf_isLogical(cells) ? LOGICAL_RO(cells) : INTEGER_RO(cells)) + first;
    }
    if (!Rf_isNull(categories)) {
        column.category_count = Rf_length(categories);
        column.categories = texts_of(categories, 0, column.category_count);
        column.first_code = Rf_isLogical(cells) ? 0 : 1;
    }
    return column;
}

static void set_zone(astray_input *input, SEXP changes) {
    input->zone_count = Rf_length(changes) / 2;
    astray_clock_change *zone = (astray_clock_change *)R_alloc(input->zone_count, sizeof *zone);
    for (int k = 0; k < input->zone_count; k++)
        zone[k] = (astray_clock_change){REAL_ELT(changes, 2 * k), REAL_ELT(changes, 2 * k + 1)};
    input->zone = zone;
}

astray_input input_of(SEXP description) {
    SEXP paths = list_get(description, "paths"), columns = list_get(description, "columns");
    astray_input input = {.path_count = Rf_length(paths), .column_count = Rf_length(columns)};
    if (input.path_count > 0) {
        const char **files = (const char **)R_alloc(input.path_count, sizeof *files);
        for (int i = 0; i < input.path_count; i++)
            files[i] = path_at(paths, i);
        input.paths = files;
        return input;
    }
    astray_column *table = (astray_column *)R_alloc(input.column_count, sizeof *table);
    input.row_count = (int64_t)Rf_asReal(list_get(description, "rows"));
    for (int j = 0; j < input.column_count; j++)
        table[j] = column_of(VECTOR_ELT(columns, j), input.row_count);
    input.columns = table;
    set_zone(&input, list_get(description, "zone"));
    return input;
}

/* ---- Options ---- */

static astray_value option_value_of(SEXP value) {
    if (Rf_isString(value))
        return (astray_value){ASTRAY_VALUE_TEXT, .text = text_at(value, 0)};
    if (TYPEOF(value) == RAWSXP)
        return (astray_value){ASTRAY_VALUE_FLAGS, .flags = RAW(value),
                              .flag_count = XLENGTH(value)};
    if (Rf_isNull(value))
        return (astray_value){.type = ASTRAY_VALUE_NONE};
    astray_value_type type = Rf_inherits(value, "POSIXct")    ? ASTRAY_VALUE_TIME
                             : Rf_inherits(value, "difftime") ? ASTRAY_VALUE_DURATION
                                                              : ASTRAY_VALUE_NUMBER;
    return (astray_value){type, .number = Rf_asReal(value)};
}

const astray_value *option_values_of(SEXP values) {
    astray_value *items = (astray_value *)R_alloc(Rf_length(values), sizeof *items);
    for (int i = 0; i < Rf_length(values); i++)
        items[i] = option_value_of(VECTOR_ELT(values, i));
    return items;
}

/* ---- Results ---- */

SEXP strings_of_texts(const void *owner, const char *(*text)(const void *owner, int index)) {
    int count = 0;
    while (text(owner, count))
        count++;
    SEXP strings = PROTECT(Rf_allocVector(STRSXP, count));
    for (int i = 0; i < count; i++)
        SET_STRING_ELT(strings, i, string_of_text(text(owner, i)));
    UNPROTECT(1);
    return strings;
}

SEXP string_of_text(const char *text) {
    return text ? Rf_mkCharCE(text, CE_UTF8) : NA_STRING;
}

SEXP value_of_text(const char *text) {
    return Rf_ScalarString(string_of_text(text));
}

static SEXP list_of_array(json_t *array) {
    SEXP list = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)json_array_size(array)));
    for (R_xlen_t i = 0; i < XLENGTH(list); i++)
        SET_VECTOR_ELT(list, i, value_of_json(json_array_get(array, i)));
    UNPROTECT(1);
    return list;
}

static SEXP list_of_object(json_t *object) {
    SEXP list = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)json_object_size(object)));
    SEXP names = PROTECT(Rf_allocVector(STRSXP, XLENGTH(list)));
    void *member = json_object_iter(object);
    for (R_xlen_t i = 0; member; i++, member = json_object_iter_next(object, member)) {
        SET_STRING_ELT(names, i, string_of_text(json_object_iter_key(member)));
        SET_VECTOR_ELT(list, i, value_of_json(json_object_iter_value(member)));
    }
    Rf_setAttrib(list, R_NamesSymbol, names);
    UNPROTECT(2);
    return list;
}

SEXP value_of_json(json_t *json) {
    if (json_is_object(json))
        return list_of_object(json);
    if (json_is_array(json))
        return list_of_array(json);
    if (json_is_string(json))
        return value_of_text(json_string_value(json));
    if (json_is_number(json))
        return Rf_ScalarReal(json_number_value(json));
    return Rf_ScalarLogical(json_is_null(json) ? NA_LOGICAL : json_is_true(json));
}
