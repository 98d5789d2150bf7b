#include "table/schema.h"

#include <ctype.h>
#include <string.h>

int schema_find(const Schema *schema, const char *name) {
    for (int j = 0; j < schema->width; j++)
        if (strcmp(schema->columns[j].name, name) == 0)
            return j;
    return NONE;
}

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* The letters that two names share at their start and end: most typing slips lie between. */
static size_t likeness(const char *a, const char *b) {
    size_t a_length = strlen(a), b_length = strlen(b), most = MIN(a_length, b_length);
    size_t head = 0, tail = 0;
    while (head < most && same_letter(a[head], b[head]))
        head++;
    while (head + tail < most && same_letter(a[a_length - 1 - tail], b[b_length - 1 - tail]))
        tail++;
    return head + tail;
}

bool schema_require(const Schema *schema, const char *name, const char *option, int *column,
                    Error *error) {
    *column = schema_find(schema, name);
    if (*column != NONE)
        return true;
    const char *nearest = NULL;
    size_t best = strlen(name) / 2;
    for (int j = 0; j < schema->width; j++) {
        size_t shared = likeness(name, schema->columns[j].name);
        if (shared > best) {
            best = shared;
            nearest = schema->columns[j].name;
        }
    }
    if (nearest)
        return FAIL(error, ASTRAY_BAD_USAGE, "%s: no column is named '%s'; did you mean '%s'?",
                    option, name, nearest);
    return FAIL(error, ASTRAY_BAD_USAGE, "%s: no column is named '%s'; `astray columns` lists them",
                option, name);
}
