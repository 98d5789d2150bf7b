/* What the public functions share. */
#pragma once

#include <stdatomic.h>

#include "output/output.h"
#include "output/replacement.h"
#include "system/output_file.h"

struct astray_model {
    atomic_int holders; /* the caller, and each result that was made with it */
    Buffer text;
    SavedModel saved;
    TextList columns, warnings;
    const char *summary;
    const char *path;           /* that it was loaded from, or "-" */
    const FileIdentity *inputs; /* that it was fitted to */
    int input_count;
    bool force; /* as in the options of that fit */
    Arena arena;
};

struct astray_result {
    Subject subject;
    TextList warnings;
    const char *advice;
    const FileIdentity *inputs;
    int input_count;
    Arena arena;

    /* An explanation borrows these from its scan, and leaves its own empty. */
    Options options;
    Job job;
    Source *source, *second; /* the latter only if two tables are compared */
    Analysis *analysis;
    astray_model *model;  /* NULL unless the rows were scored with one */
    FileLock *state_lock; /* likewise */
};

/* Runs `command` on the input. Only ASTRAY_SCORE has a model. */
astray_status api_analyse(astray_command command, const astray_model *model,
                          const astray_input *input, const Options *options, astray_result **result,
                          Error *error);

/* Keeps the model until a matching astray_model_free. */
astray_model *api_hold_model(const astray_model *model);

/* The options for one call, with what the model adds; either may be NULL. Free `copy` in any case.
 */
bool api_copy_options(Options *copy, const Options *given, const astray_model *model, Error *error);
Job api_job(const Options *options);

/* Printable copies; none if memory runs out, which the arena remembers. */
TextList api_printable(TextList texts, Arena *arena);
/* NULL past either end. */
const char *api_item(TextList texts, int index);

/* Fails if the option "verdicts-only" left out all but the rows. */
bool api_require_findings(const Subject *subject, Error *error);

/* What an output must not destroy. */
typedef struct {
    const FileIdentity *inputs;
    int input_count;
    bool force; /* any other file may go */
} Spared;

bool api_open_output(const char *path, OutputKind kind, Spared spared, OutputFile *file,
                     Error *error);

/* A model's or a state's text. A huge table that is named in its place is not read to its end. */
bool api_read_json(const char *path, Buffer *text, Error *error);
/* Reads the file that the options name, into the options. */
bool api_read_limits(Options *options, Error *error);

/* Likewise for the state, if they name one; a file that does not exist yet is a fresh start. No
 * other process can take it until the lock is released. */
bool api_take_state(Options *options, FileLock *lock, Error *error);
/* Whole or not at all. An empty text leaves it as it is. */
bool api_save_state(const char *path, const Buffer *text, Error *error);

/* Fails if an output that the options name would be refused, so that no work is wasted. */
bool api_check_named_outputs(const Options *options, Error *error);

/* A Sink's context and function for an astray_writer. */
typedef struct {
    astray_writer writer;
    void *user;
} Callback;

bool api_call_writer(void *context, const void *bytes, size_t size, Error *error);

/* The last step of a public function: makes any message printable, and gives the status. */
astray_status api_conclude(bool ok, Error *error);

/* One for each of the input's paths; NULL if memory runs out. */
FileIdentity *api_identify_inputs(const astray_input *input, Arena *arena);
