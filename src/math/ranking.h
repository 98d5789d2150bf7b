/* The few items with the highest keys, out of any number. Of equal keys, the earlier comes first.
 */
#pragma once

#include <stddef.h>

enum { MOST_RANKED = 16 };

typedef struct {
    void *items; /* the highest key first */
    size_t item_size;
    int most, count;
    double keys[MOST_RANKED];
} Ranking;

/* An empty ranking that keeps up to `limit` items, at most MOST_RANKED, in `array`. */
#define RANKING(array, limit)                                                                      \
    ((Ranking){.items = (array), .item_size = sizeof *(array), .most = (limit)})

/* Copies the item in, if its key earns it a place. */
void ranking_offer(Ranking *ranking, double key, const void *item);
