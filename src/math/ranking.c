#include "math/ranking.h"

#include <string.h>

#include "base/common.h"

void ranking_offer(Ranking *ranking, double key, const void *item) {
    int place = ranking->count;
    while (place > 0 && key > ranking->keys[place - 1])
        place--;
    if (place == ranking->most)
        return;
    ranking->count = MIN(ranking->count + 1, ranking->most);
    size_t lower = (size_t)(ranking->count - 1 - place), size = ranking->item_size;
    char *slot = (char *)ranking->items + (size_t)place * size;
    memmove(slot + size, slot, lower * size);
    memmove(ranking->keys + place + 1, ranking->keys + place, lower * sizeof key);
    memcpy(slot, item, size);
    ranking->keys[place] = key;
}
