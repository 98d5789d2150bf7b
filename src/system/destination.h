/* What an output path leads to, and whether it is safe to write there. */
#pragma once

#include "base/common.h"
#include "base/error.h"

enum { PATH_SIZE = 4096 };

/* Which file it is, whatever it is called. */
typedef struct {
    uint64_t device, inode;
} FileIdentity;

typedef enum {
    DESTINATION_FILE,      /* a regular file, to be made or replaced */
    DESTINATION_STREAM,    /* a device or a named pipe */
    DESTINATION_DESCRIPTOR /* one that is open already: "-", /dev/stdout, /dev/fd/3 */
} DestinationKind;

typedef struct {
    DestinationKind kind;
    char label[PATH_SIZE];  /* for messages */
    char path[PATH_SIZE];   /* absolute, and past any symbolic links */
    char folder[PATH_SIZE]; /* that `path` is in */
    int descriptor;
    bool exists;
    /* If it exists: */
    FileIdentity identity;
    int64_t size;
    uint32_t mode, owner, group;
} Destination;

/* Fails unless the path can be written. */
bool destination_find(const char *path, Destination *destination, Error *error);

/* "-" is standard input. All zero for an input that writing cannot harm, such as a terminal. */
FileIdentity input_identity(const char *path);

bool destination_spare_inputs(const Destination *destination, const FileIdentity *inputs, int count,
                              Error *error);
bool destination_keep_apart(const Destination *a, const Destination *b, Error *error);
