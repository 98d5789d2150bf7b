#include "table/switch_word.h"

#include <math.h>
#include <string.h>

#include "base/ascii.h"

/* Quiet NaNs, with a payload that arithmetic never makes. The last bit is the state. */
static const uint64_t MARK = 0x7FF8000000A57A00;

double switch_word_mark(const char *text, size_t length) {
    static const char *const words[][2] = {
        {"off", "on"},   {"false", "true"},      {"closed", "open"},     {"no", "yes"},
        {"stop", "run"}, {"stopped", "running"}, {"inactive", "active"}, {"aus", "ein"}};
    double cell = NAN;
    for (int i = 0; i < COUNT_OF(words); i++)
        for (uint64_t state = 0; state < 2; state++)
            if (strlen(words[i][state]) == length &&
                ascii_starts_alike(text, words[i][state], length))
                memcpy(&cell, &(uint64_t){MARK | state}, sizeof cell);
    return cell;
}

int switch_word_state(double cell) {
    uint64_t bits = 0;
    memcpy(&bits, &cell, sizeof bits);
    return bits >> 1 == MARK >> 1 ? (int)(bits & 1) : NONE;
}
