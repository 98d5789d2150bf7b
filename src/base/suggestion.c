#include "base/suggestion.h"

#include <stdint.h>
#include <string.h>

#include "base/ascii.h"
#include "base/common.h"

enum { LONGEST_COMPARED = 64 };

/* The letters to add, drop, change or swap that turn `a` into `b`, with none edited twice: the
 * restricted Damerau-Levenshtein distance. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length) {
    uint8_t cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1] = {{0}};
    for (int i = 0; i <= a_length; i++)
        for (int j = 0; j <= b_length; j++) {
            int least = i + j;
            if (i > 0 && j > 0) {
                least = cost[i - 1][j - 1] + (lower_case(a[i - 1]) != lower_case(b[j - 1]));
                least = MIN(least, MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                least = MIN(least, cost[i - 2][j - 2] + 1);
            cost[i][j] = (uint8_t)least;
        }
    return cost[a_length][b_length];
}

void suggestion_consider(Suggestion *suggestion, const char *name) {
    int typed_length = (int)MIN(strlen(suggestion->typed), LONGEST_COMPARED);
    int name_length = (int)MIN(strlen(name), LONGEST_COMPARED);
    int distance = edit_distance(suggestion->typed, typed_length, name, name_length);
    bool cut_short = typed_length >= 3 && distance == name_length - typed_length;
    bool near = cut_short || distance <= (typed_length + 1) / 3;
    if (near && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = name;
        suggestion->distance = distance;
    }
}
