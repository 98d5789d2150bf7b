#include "input/pivot/moments.h"

#include <string.h>

/* Each step can be undone, so no two times have the same hash. */
static uint64_t hash_of(double time) {
    uint64_t bits = 0;
    memcpy(&bits, &time, sizeof bits);
    bits = (bits ^ bits >> 32) * 0x9E3779B97F4A7C15;
    return bits ^ bits >> 32;
}

void moments_add(Moments *moments, double time, int tag) {
    uint64_t hash = hash_of(time);
    Moment *moment = &moments->buckets[hash % MOMENT_BUCKETS];
    if (!moment->used || hash < moment->hash) {
        *moment = (Moment){hash, tag, .used = true};
    } else if (hash == moment->hash) {
        moment->shared |= tag != moment->first_tag;
        moment->repeated |= tag == moment->first_tag;
    }
}

bool moments_are_shared(const Moments *moments) {
    int used = 0, shared = 0;
    for (int i = 0; i < MOMENT_BUCKETS; i++) {
        used += moments->buckets[i].used;
        shared += moments->buckets[i].shared && !moments->buckets[i].repeated;
    }
    return 2 * shared > used;
}
