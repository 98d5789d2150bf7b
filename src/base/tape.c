#include "base/tape.h"

#include <float.h>
#include <math.h>

void tape_double(Tape *tape, double *number) {
    if (!tape->restoring)
        buffer_append(&tape->numbers, number, sizeof *number);
    else if (tape->next < BUFFER_COUNT(&tape->numbers, double))
        *number = ((const double *)tape->numbers.data)[tape->next++];
    else
        tape->damaged = true;
}

void tape_float(Tape *tape, float *number) {
    double wide = *number;
    tape_double(tape, &wide);
    *number = (float)(isnan(wide) ? wide : CLAMP(wide, -FLT_MAX, FLT_MAX));
}

void tape_flag(Tape *tape, bool *flag) {
    int64_t count = *flag;
    tape_count(tape, &count, 0, 1);
    *flag = count;
}

void tape_count(Tape *tape, int64_t *count, int64_t least, int64_t most) {
    double number = (double)CLAMP(*count, least, most);
    tape_double(tape, &number);
    bool fits = number >= (double)least && number <= (double)most;
    tape->damaged |= !fits;
    *count = fits ? (int64_t)number : least;
}

void tape_int(Tape *tape, int *count, int least, int most) {
    int64_t wide = *count;
    tape_count(tape, &wide, least, most);
    *count = (int)wide;
}
