#include "explain/sequence.h"

#include <math.h>
#include <stdlib.h>

SequenceFinder sequence_finder(int width, int most_rows, Arena *arena) {
    return (SequenceFinder){.values = NEW(arena, double, most_rows),
                            .scratch = NEW(arena, double, most_rows),
                            .places = NEW(arena, int, most_rows),
                            .clear = NEW(arena, Departure, width),
                            .mild = NEW(arena, Departure, width)};
}

static Passage passage_of(const SequenceFinder *finder, const Event *event, const Block *rows,
                          int column) {
    const double *x = block_column(rows, column);
    Passage passage = {.values = finder->values, .places = finder->places};
    bool has_begun = false;
    for (int k = 0; k < event->column_count; k++)
        passage.is_suspect |= event->columns[k] == column;
    for (int i = 0; i < rows->count; i++) {
        bool is_within = rows->row[i] >= event->first_row && rows->row[i] <= event->last_row;
        has_begun |= is_within;
        if (isnan(x[i]))
            continue;
        passage.first += !has_begun;
        passage.end += !has_begun || is_within;
        finder->values[passage.count] = x[i];
        finder->places[passage.count++] = i;
    }
    return passage;
}

/* A sensor that did not stand out is unlikely to be chance among many that did, or as the event's
 * one suspect. */
static int find_departures(const SequenceFinder *finder, const Event *event, const Block *rows,
                           const Usual *usual) {
    int suspect = event->column_count == 1 ? event->columns[0] : NONE, clear = 0, mild = 0;
    for (int j = 0; j < rows->width; j++) {
        Passage passage =
            isnan(usual[j].centre) ? (Passage){0} : passage_of(finder, event, rows, j);
        if (passage.end == passage.first)
            continue;
        if (departure_find(&passage, usual[j], finder->scratch, &finder->clear[clear]))
            finder->clear[clear++].column = j;
        else if (departure_throughout(&passage, usual[j], j == suspect, finder->scratch,
                                      &finder->mild[mild]))
            finder->mild[mild++].column = j;
    }
    bool is_upset = clear >= FEWEST_IN_UPSET;
    for (int k = 0; k < mild; k++)
        if (is_upset || finder->mild[k].column == suspect)
            finder->clear[clear++] = finder->mild[k];
    return clear;
}

static int by_leaving(const void *a, const void *b) {
    const Departure *x = a, *y = b;
    int order = ORDER(x->place, y->place);
    order = order ? order : ORDER(y->is_setting, x->is_setting);
    order = order ? order : ORDER(y->first_distance, x->first_distance);
    return order ? order : ORDER(x->column, y->column);
}

/* A blip that is over before anything lasting has begun is no onset. */
static int drop_blips(Departure *found, int count) {
    int lasting = 0, kept = 0;
    while (lasting < count && found[lasting].is_brief)
        lasting++;
    int onset = lasting < count ? found[lasting].place : 0;
    for (int k = 0; k < count; k++)
        if (!found[k].is_brief || found[k].back_place == NONE || found[k].back_place >= onset)
            found[kept++] = found[k];
    return kept;
}

DepartureList sequence_find(const SequenceFinder *finder, const Event *event, const Block *rows,
                            int time, const Usual *usual) {
    Departure *found = finder->clear;
    int count = find_departures(finder, event, rows, usual);
    qsort(found, (size_t)count, sizeof *found, by_leaving);
    count = drop_blips(found, count);
    for (Departure *one = found; one < found + count; one++) {
        one->row = rows->row[one->place];
        one->time = time == NONE ? NAN : block_column(rows, time)[one->place];
        one->back_row = one->back_place == NONE ? NONE : rows->row[one->back_place];
    }
    return (DepartureList){found, count};
}
