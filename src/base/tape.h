/* A run of numbers that a state is saved to or restored from. One function lists the state's parts
 * for both, so the two cannot fall out of step. `Tape tape = {0}` is an empty one, for saving. */
#pragma once

#include "base/buffer.h"

#define TAPE_MOST (INT64_C(1) << 53) /* a double holds each count up to it */

typedef struct {
    Buffer numbers; /* double */
    bool restoring;
    int64_t next;
    bool damaged; /* it ran out, or held what no state can */
} Tape;

/* Whether a state that is being restored has no more to give. */
static inline bool tape_has_ended(const Tape *tape) {
    return tape->restoring && tape->next == BUFFER_COUNT(&tape->numbers, double);
}

void tape_double(Tape *tape, double *number);
void tape_float(Tape *tape, float *number);
void tape_flag(Tape *tape, bool *flag);
/* From `least` to `most`. One that has run past them is saved as that bound. */
void tape_count(Tape *tape, int64_t *count, int64_t least, int64_t most);
void tape_int(Tape *tape, int *count, int least, int most);
