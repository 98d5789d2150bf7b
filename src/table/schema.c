#include "table/schema.h"

#include <string.h>

#include "base/suggestion.h"

int schema_find(const Schema *schema, const char *name) {
    for (int j = 0; j < schema->width; j++)
        if (strcmp(schema->columns[j].name, name) == 0)
            return j;
    return NONE;
}

bool schema_require(const Schema *schema, const char *name, const char *option, int *column,
                    Error *error) {
    *column = schema_find(schema, name);
    if (*column != NONE)
        return true;
    Suggestion suggestion = {.typed = name};
    for (int j = 0; j < schema->width; j++)
        suggestion_consider(&suggestion, schema->columns[j].name);
    if (suggestion.best)
        return FAIL(error, ASTRAY_BAD_USAGE, "%s: no column is named '%s'; did you mean '%s'?",
                    option, name, suggestion.best);
    return FAIL(error, ASTRAY_BAD_USAGE, "%s: no column is named '%s'; `astray columns` lists them",
                option, name);
}
