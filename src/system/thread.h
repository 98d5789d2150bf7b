/* Threads and their locks. A browser's page has only one thread, so there none ever starts. */
#pragma once

#include <stdbool.h>

#ifdef __wasm__
typedef char Mutex, CondVar, Thread;
#define MUTEX_INITIAL 0
#define COND_VAR_INITIAL 0
#else
#include <pthread.h>
typedef pthread_mutex_t Mutex;
typedef pthread_cond_t CondVar;
typedef pthread_t Thread;
#define MUTEX_INITIAL PTHREAD_MUTEX_INITIALIZER
#define COND_VAR_INITIAL PTHREAD_COND_INITIALIZER
#endif

void mutex_lock(Mutex *mutex);
void mutex_unlock(Mutex *mutex);

void cond_var_wait(CondVar *changed, Mutex *held);
void cond_var_broadcast(CondVar *changed);

/* False if it cannot start, and the caller must then do the work. */
bool thread_start(Thread *thread, void *(*work)(void *argument), void *argument);
void thread_join(Thread thread);
void thread_yield(void);
