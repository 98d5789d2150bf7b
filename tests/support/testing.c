#include "support/testing.h"

Job test_job(int threads) {
    return (Job){.threads = threads, .memory = (size_t)512 << 20, .isa = isa_detect()};
}

/* Steele, Lea and Flood's SplitMix64. */
uint64_t random_bits(Random *random) {
    uint64_t z = random->state += UINT64_C(0x9E3779B97F4A7C15);
    z = (z ^ z >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ z >> 27) * UINT64_C(0x94D049BB133111EB);
    return z ^ z >> 31;
}

int random_below(Random *random, int bound) {
    return (int)(random_bits(random) % (uint64_t)bound);
}

double random_uniform(Random *random) {
    return ((double)(random_bits(random) >> 12) + 0.5) * 0x1p-52;
}

double random_normal(Random *random) {
    double radius = sqrt(-2 * log(random_uniform(random)));
    return radius * cos(2 * M_PI * random_uniform(random));
}
