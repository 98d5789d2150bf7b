/* Preloaded into the command, to make the system fail it.
 *
 * FAULT_ALLOCATION=N fails the Nth allocation or, for 0, prints how many there were.
 * FAULT_NO_UNNAMED_FILES refuses O_TMPFILE, as a network share does. */
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#pragma GCC visibility push(default)

void *real_malloc(size_t size) __asm__("__libc_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *real_realloc(void *old, size_t size) __asm__("__libc_realloc");

void *faulty_malloc(size_t size) __asm__("malloc");
void *faulty_calloc(size_t count, size_t size) __asm__("calloc");
void *faulty_realloc(void *old, size_t size) __asm__("realloc");
int faulty_open(const char *path, int flags, ...) __asm__("open");

static long doomed = -1;
static atomic_long allocations;

/* Runs after the other libraries have started up, so their allocations do not count. */
__attribute__((constructor)) static void begin(void) {
    const char *index = getenv("FAULT_ALLOCATION");
    doomed = index ? strtol(index, NULL, 10) : -1;
    allocations = 0;
}

__attribute__((destructor)) static void end(void) {
    if (doomed == 0)
        fprintf(stderr, "%ld\n", (long)allocations);
}

static bool fails(void) {
    if (++allocations != doomed)
        return false;
    errno = ENOMEM;
    return true;
}

void *faulty_malloc(size_t size) {
    return fails() ? NULL : real_malloc(size);
}

void *faulty_calloc(size_t count, size_t size) {
    return fails() ? NULL : real_calloc(count, size);
}

void *faulty_realloc(void *old, size_t size) {
    return fails() ? NULL : real_realloc(old, size);
}

int faulty_open(const char *path, int flags, ...) {
    bool unnamed = (flags & O_TMPFILE) == O_TMPFILE;
    if (unnamed && getenv("FAULT_NO_UNNAMED_FILES")) {
        errno = EOPNOTSUPP;
        return -1;
    }
    va_list arguments;
    va_start(arguments, flags);
    mode_t mode = unnamed || (flags & O_CREAT) ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    return openat(AT_FDCWD, path, flags, mode);
}
