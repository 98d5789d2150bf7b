/* A count that threads can wait on: the eventcount of Reed and Kanodia (1979). */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

#include "system/thread.h"

typedef struct {
    _Atomic int64_t value;
    Mutex lock;
    CondVar changed;
} EventCount;

#define EVENT_COUNT_ZERO                                                                           \
    { 0, MUTEX_INITIAL, COND_VAR_INITIAL }

void event_count_add(EventCount *count, int64_t amount);

/* Returns the count, once it is at least `least`. */
int64_t event_count_await(EventCount *count, int64_t least);
