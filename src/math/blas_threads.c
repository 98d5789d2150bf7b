#include "math/blas_threads.h"

#include <pthread.h>

int openblas_get_num_threads(void) __attribute__((weak));
void openblas_set_num_threads(int count) __attribute__((weak));

/* The library's only mutable global, since the setting that it guards is global. */
static struct {
    pthread_mutex_t lock;
    int holders, program_threads;
} blas = {.lock = PTHREAD_MUTEX_INITIALIZER};

void blas_threads_hold(void) {
    pthread_mutex_lock(&blas.lock);
    if (blas.holders++ == 0) {
        blas.program_threads = openblas_get_num_threads ? openblas_get_num_threads() : 1;
        if (blas.program_threads > 1)
            openblas_set_num_threads(1);
    }
    pthread_mutex_unlock(&blas.lock);
}

void blas_threads_release(void) {
    pthread_mutex_lock(&blas.lock);
    if (--blas.holders == 0 && blas.program_threads > 1)
        openblas_set_num_threads(blas.program_threads);
    pthread_mutex_unlock(&blas.lock);
}
