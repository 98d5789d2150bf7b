#include "openblas.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>

/* OpenBLAS keeps a buffer that is freed, for the next caller. */
void *blas_memory_alloc(int position) __attribute__((weak));
void blas_memory_free(void *buffer) __attribute__((weak));

enum { BUFFER_BYTES = 129 << 20, MOST_BUFFERS = 32 };

static cpu_set_t allowed_cores;

static void hold_to_one_core(void) {
    int core = sched_getcpu();
    if (core < 0 || sched_getaffinity(0, sizeof allowed_cores, &allowed_cores) != 0)
        return;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(core, &one);
    sched_setaffinity(0, sizeof one, &one);
}

/* Only this section runs before shared libraries start up, and too early for setenv to last. */
__attribute__((section(".preinit_array"),
               used)) static void (*const before_libraries)(void) = hold_to_one_core;

void openblas_release_cores(void) {
    if (CPU_COUNT(&allowed_cores) > 0)
        sched_setaffinity(0, sizeof allowed_cores, &allowed_cores);
}

static bool is_limited(int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

static bool has_room(size_t bytes) {
    void *trial = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return trial != MAP_FAILED && munmap(trial, bytes) == 0;
}

astray_status openblas_reserve_memory(astray_options *options, astray_error *error) {
    if (!blas_memory_alloc || (!is_limited(RLIMIT_AS) && !is_limited(RLIMIT_DATA)))
        return ASTRAY_OK;
    const char *asked = astray_options_get(options, "threads");
    long wanted = asked ? strtol(asked, NULL, 10) : CPU_COUNT(&allowed_cores);
    void *buffers[MOST_BUFFERS];
    int count = 0;
    /* A further thread is worth its buffer only if plenty is left for the work itself. */
    while (count == 0
               ? has_room(BUFFER_BYTES)
               : count < wanted && count < MOST_BUFFERS && has_room(5 * (size_t)BUFFER_BYTES))
        buffers[count++] = blas_memory_alloc(0);
    for (int i = 0; i < count; i++)
        blas_memory_free(buffers[i]);
    if (count == 0) {
        *error = (astray_error){ASTRAY_NO_MEMORY, "out of memory: the limit (ulimit) is too low"};
        return error->status;
    }
    char threads[16];
    snprintf(threads, sizeof threads, "%d", count);
    return count == wanted ? ASTRAY_OK : astray_options_set(options, "threads", threads, error);
}
