#include "input/lines/rounds.h"

#include <stdio.h>

#include "input/pivot/detect.h"

bool rounds_init(Rounds *rounds, Dictionary *names, int time, char delimiter) {
    *rounds = (Rounds){names, names ? dictionary_size(names) : 0, time, .delimiter = delimiter};
    rounds->cells = NEW(&rounds->arena, const char *, rounds->width);
    rounds->is_known = NEW(&rounds->arena, bool, rounds->width);
    return names && !rounds->arena.failed;
}

void rounds_free(Rounds *rounds) {
    dictionary_free(rounds->names);
    arena_free(&rounds->row);
    arena_free(&rounds->arena);
}

/* ---- What a message says ---- */

/* By its whole name, or by the end of a topic or of a nested key. NONE for the time. */
static int column_named(const Rounds *rounds, const char *name) {
    int column = dictionary_find(rounds->names, name, strlen(name));
    while (column == NONE && (name = strpbrk(name, "/."))) {
        name++;
        column = dictionary_find(rounds->names, name, strlen(name));
    }
    return column == rounds->time ? NONE : column;
}

/* As a pivot joins its keys: "press1 temp". */
static int column_owned(const Rounds *rounds, const Message *message, const char *tag) {
    int column = NONE;
    for (int k = 0; column == NONE && k < message_count(message); k++) {
        char name[256];
        snprintf(name, sizeof name, "%s %s", message_entry(message, k)->text, tag);
        column = dictionary_find(rounds->names, name, strlen(name));
    }
    return column;
}

int rounds_find_tag(const Rounds *rounds, const Message *message, int *column) {
    for (int k = 0; k < message_count(message) && message_count(message) <= WIDEST_LONG_TABLE;
         k++) {
        const char *text = message_entry(message, k)->text;
        *column = column_named(rounds, text);
        *column = *column == NONE ? column_owned(rounds, message, text) : *column;
        if (*column != NONE && !cell_is_value(text_of(text)))
            return k;
    }
    return NONE;
}

/* By the column's own name; or else by its text; or else by a name that times often have. */
static int find_time(const Rounds *rounds, const Message *message) {
    int best = NONE, most = 0;
    for (int k = 0; rounds->time != NONE && k < message_count(message); k++) {
        const Entry *entry = message_entry(message, k);
        if (strcmp(entry->key, dictionary_name(rounds->names, rounds->time)) == 0)
            return k;
        int rank = 2 * cell_is_time(text_of(entry->text)) +
                   name_has_word(text_of(entry->key), "time timestamp ts");
        best = rank > most ? k : best;
        most = MAX(rank, most);
    }
    return best;
}

/* The one that is called a value; or else the last number; or else the last text. NULL if a flag
 * says that it is bad. */
static const char *find_reading(Rounds *rounds, const Message *message, int tag, int time) {
    const char *reading = NULL;
    int most = 0;
    for (int k = 0; k < message_count(message); k++) {
        const Entry *entry = message_entry(message, k);
        const Column column = {.name = entry->key};
        if (k == tag || k == time)
            continue;
        if (long_is_flag(&column) && quality_text_is_bad(&column, entry->text, &rounds->has_opc))
            return NULL;
        bool is_named = long_is_value(&column) || name_has_word(text_of(entry->key), "payload");
        int rank = is_named                ? 3
                   : long_is_flag(&column) ? 0
                                           : 1 + cell_is_value(text_of(entry->text));
        reading = rank >= MAX(most, 1) ? entry->text : reading;
        most = MAX(rank, most);
    }
    return reading;
}

/* ---- Rows ---- */

void rounds_close(Rounds *rounds, Buffer *text) {
    if (rounds->filled == 0)
        return;
    put_cells(rounds->cells, rounds->width, rounds->delimiter, text);
    const char *time = rounds->time == NONE ? NULL : rounds->cells[rounds->time];
    snprintf(rounds->closed_time, sizeof rounds->closed_time, "%s", time ? time : "");
    memset((void *)rounds->cells, 0, (size_t)rounds->width * sizeof *rounds->cells);
    text->failed |= rounds->row.failed;
    arena_free(&rounds->row);
    rounds->filled = 0;
    rounds->has_closed = true;
    rounds->shares_time = false;
}

/* A reading that comes late for its own row goes with the next. */
static void set_time(Rounds *rounds, const char *time, Buffer *text) {
    const char **own = &rounds->cells[rounds->time];
    if (*own && strcmp(*own, time) == 0)
        rounds->shares_time = true;
    else if (*own && rounds->shares_time)
        rounds_close(rounds, text);
    if (!*own || (strcmp(*own, rounds->closed_time) == 0 && !rounds->shares_time))
        *own = arena_string(&rounds->row, time);
}

static void set_cell(Rounds *rounds, int column, const char *text) {
    rounds->filled += !rounds->cells[column];
    rounds->known += !rounds->is_known[column];
    rounds->is_known[column] = true;
    rounds->cells[column] = arena_string(&rounds->row, text ? text : "");
}

/* A row ends when a column comes again, when the time that its readings share moves on, or, so that
 * no alarm has to wait, when it has all that earlier rows had. */
bool rounds_add(Rounds *rounds, const Message *message, Buffer *text) {
    int time = find_time(rounds, message), tagged = NONE, named = 0;
    bool comes_again = false;
    for (int k = 0; k < message_count(message); k++) {
        int column = column_named(rounds, message_entry(message, k)->key);
        named += column != NONE;
        comes_again |= column != NONE && rounds->cells[column];
    }
    int tag = named > 1 ? NONE : rounds_find_tag(rounds, message, &tagged);
    if (tag == NONE && named == 0)
        return false;
    if (tag == NONE ? comes_again : rounds->cells[tagged] != NULL)
        rounds_close(rounds, text);
    if (time != NONE)
        set_time(rounds, message_entry(message, time)->text, text);
    if (tag != NONE)
        set_cell(rounds, tagged, find_reading(rounds, message, tag, time));
    for (int k = 0; tag == NONE && k < message_count(message); k++)
        if (column_named(rounds, message_entry(message, k)->key) != NONE)
            set_cell(rounds, column_named(rounds, message_entry(message, k)->key),
                     message_entry(message, k)->text);
    if (rounds->filled ==
        (rounds->has_closed ? rounds->known : rounds->width - (rounds->time != NONE)))
        rounds_close(rounds, text);
    return true;
}
