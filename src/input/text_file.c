#include "input/text_file.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"

bool text_file_read(const TextFile *file, int64_t offset, void *bytes, size_t size, Error *error) {
    bool reopened = file->descriptor == NONE;
    int descriptor = reopened ? open(file->name, O_RDONLY | O_CLOEXEC) : file->descriptor;
    if (descriptor < 0)
        return FAIL_SYSTEM(error, "open", file->name);
    bool ok = file_read_at(descriptor, file->name, file->start + offset, bytes, size, error);
    if (reopened)
        close(descriptor);
    return ok;
}

void text_file_close(TextFile *file) {
    if (file->descriptor != NONE && !file->borrowed)
        close(file->descriptor);
    file->descriptor = NONE;
}
