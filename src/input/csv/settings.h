/* Headers with a block of settings: lines such as "Scale,1,1,10" that start with a key.
 *
 * They can be as wide as the data and as full of numbers. But where the first column is a time or
 * a running number, no row of data starts with a word. */
#pragma once

#include "input/csv/header.h"

/* Fills in `header`, unless the head has no such block. `valued`, by column, says which have values
 * in the data, and `width` how many the data reaches. */
bool settings_find(const Head *head, const bool *valued, int width, Header *header);
