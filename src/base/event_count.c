#include "base/event_count.h"

/* Under a millisecond in all. Most waits are shorter, and waking a core would take longer. */
enum { YIELDS_BEFORE_SLEEP = 2000 };

void event_count_add(EventCount *count, int64_t amount) {
    mutex_lock(&count->lock);
    count->value += amount;
    cond_var_broadcast(&count->changed);
    mutex_unlock(&count->lock);
}

int64_t event_count_await(EventCount *count, int64_t least) {
    for (int yields = 0; count->value < least && yields < YIELDS_BEFORE_SLEEP; yields++)
        thread_yield();
    if (count->value < least) {
        mutex_lock(&count->lock);
        while (count->value < least)
            cond_var_wait(&count->changed, &count->lock);
        mutex_unlock(&count->lock);
    }
    return count->value;
}
