#include "frames.h"

#include <string.h>

#include "values.h"

static SEXP list_of_frame(Session *session, const astray_frame *frame);

static SEXP doubles_of(const double *numbers, R_xlen_t count) {
    SEXP doubles = Rf_allocVector(REALSXP, count);
    if (count > 0)
        memcpy(REAL(doubles), numbers, (size_t)count * sizeof *numbers);
    return doubles;
}

static SEXP cells_of(Session *session, const astray_field *field, R_xlen_t rows) {
    SEXP cells = PROTECT(field->numbers ? doubles_of(field->numbers, rows)
                                        : Rf_allocVector(field->texts ? STRSXP : REALSXP, rows));
    for (R_xlen_t i = 0; field->texts && i < rows; i++)
        SET_STRING_ELT(cells, i, string_of_text(field->texts[i]));
    for (R_xlen_t i = 0; field->items && i < rows; i++)
        REAL(cells)[i] = (double)(field->starts[i + 1] - field->starts[i]);
    if (field->type == ASTRAY_FIELD_TIME)
        session_check(session, astray_times_to_utc(session->result, field->rows, REAL(cells), rows,
                                                   &session->error));
    UNPROTECT(1);
    return cells;
}

/* The cells of a list are how many items each row has. */
static SEXP list_of_field(Session *session, const astray_field *field, R_xlen_t rows) {
    static const char *const types[] = {
        [ASTRAY_FIELD_NUMBER] = "number", [ASTRAY_FIELD_COUNT] = "count",
        [ASTRAY_FIELD_FLAG] = "flag",     [ASTRAY_FIELD_TIME] = "time",
        [ASTRAY_FIELD_TEXT] = "text",     [ASTRAY_FIELD_COLUMN] = "text",
        [ASTRAY_FIELD_LIST] = "list"};
    SEXP list = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"type", "cells", "items", ""}));
    SET_VECTOR_ELT(list, 0, value_of_text(types[field->type]));
    SET_VECTOR_ELT(list, 1, cells_of(session, field, rows));
    if (field->items)
        SET_VECTOR_ELT(list, 2, list_of_frame(session, field->items));
    UNPROTECT(1);
    return list;
}

static SEXP list_of_frame(Session *session, const astray_frame *frame) {
    SEXP list = PROTECT(Rf_allocVector(VECSXP, frame->field_count));
    SEXP names = PROTECT(Rf_allocVector(STRSXP, frame->field_count));
    for (int j = 0; j < frame->field_count; j++) {
        SET_STRING_ELT(names, j, string_of_text(frame->fields[j].name));
        SET_VECTOR_ELT(list, j, list_of_field(session, &frame->fields[j], frame->row_count));
    }
    Rf_setAttrib(list, R_NamesSymbol, names);
    UNPROTECT(2);
    return list;
}

static const char *frame_name(const void *result, int index) {
    return astray_frame_name(result, index);
}

SEXP frame_of_result(Session *session, const char *name) {
    astray_frame_free(session->frame);
    session_check(session,
                  astray_frame_new(session->result, name, &session->frame, &session->error));
    return list_of_frame(session, session->frame);
}

SEXP frames_of_result(Session *session) {
    SEXP names = PROTECT(strings_of_texts(session->result, frame_name));
    SEXP list = PROTECT(Rf_allocVector(VECSXP, XLENGTH(names)));
    for (int k = 0; k < Rf_length(names); k++)
        SET_VECTOR_ELT(list, k, frame_of_result(session, frame_name(session->result, k)));
    Rf_setAttrib(list, R_NamesSymbol, names);
    UNPROTECT(2);
    return list;
}
