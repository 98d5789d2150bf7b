/* The file of --state: locked while a run has it, and replaced whole. */
#include "api/api.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static bool find_state(const char *path, Destination *destination, Error *error) {
    return destination_find(path, destination, error) &&
           (destination->kind == DESTINATION_FILE ||
            FAIL(error, ASTRAY_BAD_USAGE, "--state: expected a file, not %s", destination->label));
}

/* The run before may have removed the file between its opening and its locking. */
static bool is_still_named(int descriptor) {
    struct stat status;
    return fstat(descriptor, &status) != 0 || status.st_nlink > 0;
}

/* The lock is on a file of its own, since the state's is replaced each time. */
static bool lock_state(const Destination *state, StateLock *lock, Error *error) {
    snprintf(lock->path, sizeof lock->path, "%s.lock", state->path);
    while (!lock->is_held) {
        lock->descriptor = open(lock->path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, DEFFILEMODE);
        if (lock->descriptor < 0)
            return FAIL_SYSTEM(error, "write", state->label);
        bool ok =
            lockf(lock->descriptor, F_TLOCK, 0) == 0 ||
            (errno == EACCES || errno == EAGAIN
                 ? FAIL(error, ASTRAY_IO_FAILURE,
                        "%s is in use by another run; give each its own --state", state->label)
                 : FAIL_SYSTEM(error, "lock", state->label));
        lock->is_held = ok && is_still_named(lock->descriptor);
        if (!lock->is_held)
            close(lock->descriptor);
        if (!ok)
            return false;
    }
    return true;
}

void api_release_state(StateLock *lock) {
    if (!lock || !lock->is_held)
        return;
    unlink(lock->path);
    close(lock->descriptor);
    lock->is_held = false;
}

bool api_take_state(Options *options, StateLock *lock, Error *error) {
    Destination state;
    if (!options->state)
        return true;
    if (!find_state(options->state, &state, error) || !lock_state(&state, lock, error))
        return false;
    if (access(state.path, F_OK) != 0)
        return true;
    Buffer text = {0};
    bool ok = api_read_json(options->state, &text, error) &&
              (text.size > 0 ||
               FAIL(error, ASTRAY_BAD_INPUT,
                    "%s is empty, so it is no state; delete it to start afresh", state.label));
    options->state_text = arena_copy(&options->arena, text.data, text.size, 1);
    options->state_size = text.size;
    buffer_free(&text);
    return ok && (options->state_text || FAIL_MEMORY(error));
}

bool api_save_state(const char *path, const Buffer *text, Error *error) {
    OutputFile file = {.descriptor = NONE, .is_durable = true};
    if (text->size == 0)
        return true;
    bool ok = destination_find(path, &file.destination, error) && output_file_open(&file, error) &&
              output_file_write(&file, text->data, text->size, error) &&
              output_file_commit(&file, error);
    output_file_close(&file);
    return ok;
}

astray_status astray_save_state(const astray_result *result, astray_error *error) {
    const Subject *subject = &result->subject;
    bool ok = !subject->options->state || subject->explanation ||
              api_save_state(subject->options->state, analysis_state(subject->analysis), error);
    api_release_state(result->state_lock);
    return api_conclude(ok, error);
}
