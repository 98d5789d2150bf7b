/* An output that appears whole or not at all.
 *
 * A regular file is written without a name, and gets one only when it is committed. So whatever
 * ends the process before that, even SIGKILL, leaves nothing behind. */
#pragma once

#include "system/destination.h"

typedef struct astray_file {
    Destination destination;
    int descriptor;
    bool is_durable; /* it is on the disk once it is committed */
} OutputFile;

/* `destination` must be filled in. Close the file even after a failure. */
bool output_file_open(OutputFile *file, Error *error);
/* A Sink's function, for an OutputFile. */
bool output_file_write(void *file, const void *bytes, size_t size, Error *error);
bool output_file_commit(OutputFile *file, Error *error);
void output_file_close(OutputFile *file);
/* Puts its name on the disk. */
bool output_file_sync_folder(const OutputFile *file, Error *error);

/* ---- A regular file that is added to in place, and is never committed ---- */

/* Waits until no other process has it, and keeps them out until it is closed. It may be read. */
bool output_file_take(OutputFile *file, Error *error);
int64_t output_file_size(const OutputFile *file);
bool output_file_empty(const OutputFile *file, Error *error);
bool output_file_sync(const OutputFile *file, Error *error);

/* ---- A file that one process at a time may replace ---- */

typedef struct {
    bool is_held;
    int descriptor;
    char path[PATH_SIZE + sizeof ".lock"];
} FileLock;

/* Does not wait: if another process has it, this succeeds, but the lock is not held. */
bool file_lock_try(const Destination *destination, FileLock *lock, Error *error);
/* It may be released twice, or be NULL. */
void file_lock_release(FileLock *lock);
