#include "system/thread.h"

#include <sched.h>

void mutex_lock(Mutex *mutex) {
    pthread_mutex_lock(mutex);
}

void mutex_unlock(Mutex *mutex) {
    pthread_mutex_unlock(mutex);
}

void cond_var_wait(CondVar *changed, Mutex *held) {
    pthread_cond_wait(changed, held);
}

void cond_var_broadcast(CondVar *changed) {
    pthread_cond_broadcast(changed);
}

bool thread_start(Thread *thread, void *(*work)(void *argument), void *argument) {
    return pthread_create(thread, NULL, work, argument) == 0;
}

void thread_join(Thread thread) {
    pthread_join(thread, NULL);
}

void thread_yield(void) {
    sched_yield();
}
