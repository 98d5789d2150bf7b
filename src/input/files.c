#include <unistd.h>

#include "base/file.h"
#include "input/csv/csv.h"
#include "input/input.h"
#include "input/unpack.h"

static bool copy_to_temporary(ByteStream *stream, TextFile *file, Error *error) {
    if (!file_open_temporary(&file->descriptor, error))
        return false;
    char bytes[1 << 16];
    size_t got = 0;
    bool ok = true;
    file->size = 0;
    do {
        ok = byte_stream_read(stream, bytes, sizeof bytes, &got, error) &&
             file_write(file->descriptor, TEMPORARY_FILE, bytes, got, error);
        file->size += (int64_t)got;
    } while (ok && got);
    if (!ok)
        close(file->descriptor);
    return ok;
}

bool input_open_files(const char *const *paths, int count, const Options *options, const Job *job,
                      Source **source, Error *error) {
    if (count != 1)
        return FAIL(error, ASTRAY_BAD_USAGE, "expected one file");
    ByteStream *stream = NULL;
    bool zipped = false;
    if (!unpack_open(paths[0], options, job, &stream, &zipped, error))
        return false;
    TextFile file = {.name = byte_stream_name(stream)};
    bool ok = true;
    if (byte_stream_is_file(stream, &file.descriptor, &file.size))
        file.descriptor = dup(file.descriptor);
    else
        ok = copy_to_temporary(stream, &file, error);
    file.name = paths[0][0] == '-' && !paths[0][1] ? "standard input" : paths[0];
    byte_stream_close(stream);
    return ok && csv_open(file, options, NULL, job, source, error);
}
