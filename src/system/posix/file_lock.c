/* The lock is on a file of its own, since the one that it guards is replaced each time. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "system/output_file.h"

/* The run before may have removed the file between its opening and its locking. */
static bool is_still_named(int descriptor) {
    struct stat status;
    return fstat(descriptor, &status) != 0 || status.st_nlink > 0;
}

bool file_lock_try(const Destination *destination, FileLock *lock, Error *error) {
    snprintf(lock->path, sizeof lock->path, "%s.lock", destination->path);
    while (!lock->is_held) {
        lock->descriptor = open(lock->path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, DEFFILEMODE);
        if (lock->descriptor < 0)
            return FAIL_SYSTEM(error, "write", destination->label);
        if (lockf(lock->descriptor, F_TLOCK, 0) != 0) {
            bool ok = errno == EACCES || errno == EAGAIN ||
                      FAIL_SYSTEM(error, "lock", destination->label);
            close(lock->descriptor);
            return ok;
        }
        lock->is_held = is_still_named(lock->descriptor);
        if (!lock->is_held)
            close(lock->descriptor);
    }
    return true;
}

void file_lock_release(FileLock *lock) {
    if (!lock || !lock->is_held)
        return;
    unlink(lock->path);
    close(lock->descriptor);
    lock->is_held = false;
}
