/* Finds the name that the user probably meant: `Suggestion suggestion = {.typed = name}`. */
#pragma once

typedef struct {
    const char *typed;
    const char *best; /* NULL while nothing is near enough */
    int distance;
} Suggestion;

void suggestion_consider(Suggestion *suggestion, const char *name);
