/* Splits a sample of a file's rows into cells, from which its columns' kinds are inferred. */
#pragma once

#include "input/format.h"

typedef struct Survey Survey;

/* `format` has its layout. NULL if memory runs out. */
Survey *survey_new(Format *format);
void survey_free(Survey *survey);

/* Rows must come in order. One that does not fit the columns is ignored. */
bool survey_add(Survey *survey, Record row, Error *error);

/* Whether a row's last cell is too short to be whole, judging by those added so far. */
bool survey_finds_cut(Survey *survey, Text row);

/* Whether a row holds the sums of the `rows` before it, of which those added are a sample. */
bool survey_finds_sums(Survey *survey, Text row, int64_t rows);

/* Completes the format. A column that `like` has too takes its kind from there. */
bool survey_finish(Survey *survey, const Options *options, const Schema *like, Error *error);
