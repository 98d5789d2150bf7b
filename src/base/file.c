#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

bool file_open_temporary(int *descriptor, Error *error) {
    const char *folder = getenv("TMPDIR");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/astray-XXXXXX", folder && *folder ? folder : "/tmp");
    *descriptor = mkostemp(path, O_CLOEXEC);
    if (*descriptor < 0)
        return FAIL_SYSTEM(error, "create", TEMPORARY_FILE);
    unlink(path);
    return true;
}

bool file_read_at(int descriptor, const char *name, int64_t offset, void *bytes, size_t size,
                  Error *error) {
    for (size_t done = 0; done < size;) {
        ssize_t got = pread(descriptor, (char *)bytes + done, size - done, offset + (off_t)done);
        if (got == 0)
            return FAIL(error, ASTRAY_IO_FAILURE, "%s: the file shrank while it was read", name);
        if (got < 0 && errno != EINTR)
            return FAIL_SYSTEM(error, "read", name);
        done += (size_t)MAX(got, 0);
    }
    return true;
}

bool file_write(int descriptor, const char *name, const void *bytes, size_t size, Error *error) {
    for (size_t done = 0; done < size;) {
        ssize_t put = write(descriptor, (const char *)bytes + done, size - done);
        if (put < 0 && errno != EINTR)
            return FAIL_SYSTEM(error, "write", name);
        done += (size_t)MAX(put, 0);
    }
    return true;
}

bool file_write_at(int descriptor, const char *name, int64_t offset, const void *bytes, size_t size,
                   Error *error) {
    for (size_t done = 0; done < size;) {
        ssize_t count =
            pwrite(descriptor, (const char *)bytes + done, size - done, offset + (off_t)done);
        if (count < 0 && errno != EINTR)
            return FAIL_SYSTEM(error, "write", name);
        done += (size_t)MAX(count, 0);
    }
    return true;
}
