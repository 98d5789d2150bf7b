/* What a column's name says about batches. */
#pragma once

#include "screen/profile.h"

typedef struct {
    const char *one, *many;
} BatchNoun;

/* "shot" and "shots" for a column such as shot_no; NULL if the name has no such word. */
const BatchNoun *batch_noun_in(const char *name);

bool is_named_like_step(const char *name);

/* The column of a sample that looks like a batch number, or NONE. */
int batch_column_suggest(const Schema *schema, const Block *sample, const Profile *profiles);
