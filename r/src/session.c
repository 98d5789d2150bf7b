#include "session.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "values.h"

static SEXP run_body(void *data) {
    Session *session = data;
    return session->body(session);
}

static void release(void *data) {
    Session *session = data;
    json_decref(session->document);
    free(session->text);
    astray_frame_free(session->frame);
    astray_result_free(session->result);
    astray_model_free(session->model);
    astray_options_free(session->options);
}

SEXP session_run(SessionBody body, SEXP request) {
    Session session = {.request = request, .body = body, .jump = PROTECT(R_MakeUnwindCont())};
    SEXP value = R_ExecWithCleanup(run_body, &session, release, &session);
    UNPROTECT(1);
    return value;
}

void session_check(Session *session, astray_status status) {
    static const char *const kinds[] = {
        [ASTRAY_BAD_INPUT] = "bad_input",   [ASTRAY_BAD_USAGE] = "bad_usage",
        [ASTRAY_IO_FAILURE] = "io_failure", [ASTRAY_NO_MEMORY] = "no_memory",
        [ASTRAY_CANCELLED] = "cancelled",   [ASTRAY_BAD_TYPE] = "bad_usage"};
    if (session->jump_is_held)
        R_ContinueUnwind(session->jump);
    if (status == ASTRAY_OK)
        return;
    SEXP kind = PROTECT(value_of_text(kinds[status]));
    SEXP message = PROTECT(value_of_text(session->error.message));
    SEXP call = PROTECT(Rf_lang3(Rf_install("fail"), kind, message));
    SEXP package = PROTECT(value_of_text("astray"));
    Rf_eval(call, R_FindNamespace(package));
    UNPROTECT(4);
}

static void require_memory(Session *session, bool granted) {
    if (granted)
        return;
    session->error = (astray_error){ASTRAY_NO_MEMORY, "out of memory"};
    session_check(session, ASTRAY_NO_MEMORY);
}

/* ---- Interrupts ---- */

static SEXP check_interrupt(void *unused) {
    (void)unused;
    R_CheckUserInterrupt();
    return R_NilValue;
}

static void hold_jump(void *data, Rboolean jumping) {
    Session *session = data;
    if (jumping)
        longjmp(session->in_callback, 1);
}

/* If R jumps, for Ctrl-C or a time limit, the library is asked to stop. The jump goes on once it
 * has joined its threads and returned. */
static int poll_r(void *data, const char *stage, double done) {
    (void)stage, (void)done;
    Session *session = data;
    if (session->jump_is_held)
        return 1;
    if (setjmp(session->in_callback) == 0)
        R_UnwindProtect(check_interrupt, NULL, hold_jump, session, session->jump);
    else
        session->jump_is_held = true;
    return session->jump_is_held;
}

/* ---- Options and text ---- */

void session_set_options(Session *session, astray_command command) {
    session->options = astray_options_new(command);
    require_memory(session, session->options);
    astray_options_set_progress(session->options, poll_r, session);
    SEXP settings = list_get(session->request, "options");
    SEXP names = PROTECT(Rf_getAttrib(settings, R_NamesSymbol));
    for (R_xlen_t i = 0; i < Rf_xlength(settings); i++) {
        SEXP values = VECTOR_ELT(settings, i);
        session_check(session, astray_options_set_values(session->options, text_at(names, i),
                                                         option_values_of(values),
                                                         Rf_length(values), &session->error));
    }
    UNPROTECT(1);
}

/* It may run on another thread, and so must not touch R. */
static int append(void *stream, const char *bytes, size_t size) {
    return fwrite(bytes, 1, size, stream) == size ? 0 : ENOMEM;
}

const char *session_write(Session *session, astray_format format) {
    free(session->text);
    session->text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&session->text, &size);
    require_memory(session, stream);
    astray_status status = astray_write(session->result, format, append, stream, &session->error);
    bool closed = fclose(stream) == 0;
    session_check(session, status);
    require_memory(session, closed && session->text);
    return session->text;
}
