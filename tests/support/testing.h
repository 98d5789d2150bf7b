/* cmocka, and the few helpers that most tests want. */
#pragma once

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/job.h"

#define TEST(name) static void name(void **state __attribute__((unused)))

/* For a call that takes `&error`: a failure shows the library's message. */
#define assert_ok(call)                                                                            \
    do {                                                                                           \
        Error error = {0};                                                                         \
        if (!(call))                                                                               \
            fail_msg("%s", error.message);                                                         \
    } while (0)

#define assert_near(actual, expected, tolerance)                                                   \
    do {                                                                                           \
        double actual_ = (actual), expected_ = (expected);                                         \
        if (!(fabs(actual_ - expected_) <= (tolerance)))                                           \
            fail_msg("%s is %.17g, not %.17g", #actual, actual_, expected_);                       \
    } while (0)

Job test_job(int threads);

/* A seeded generator: `Random random = {seed}`. */
typedef struct {
    uint64_t state;
} Random;

uint64_t random_bits(Random *random);
int random_below(Random *random, int bound);
double random_uniform(Random *random); /* strictly between 0 and 1 */
double random_normal(Random *random);
