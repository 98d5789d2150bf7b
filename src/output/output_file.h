/* An output that appears whole or not at all.
 *
 * A regular file is written without a name, and gets one only when it is committed. So whatever
 * ends the process before that, even SIGKILL, leaves nothing behind. */
#pragma once

#include "output/destination.h"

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
