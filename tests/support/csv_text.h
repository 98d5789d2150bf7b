/* Delimited text in memory, as the reader wants it. */
#pragma once

#include "input/csv/csv.h"

/* A nameless temporary file that messages call "t.csv". */
TextFile csv_text_file(const void *bytes, size_t size);

/* All that reading a text gives. It lasts until the next reading. */
typedef struct {
    const char *table; /* as from input_dump, or "error: " and the message */
    const char *kinds; /* a letter for each column: Number, Time, Category or teXt */
    const char *units; /* joined by commas */
    const char *said;  /* warnings and rejections, a line each */
    int64_t rows;
    ReadNotes notes;
} CsvReading;

/* `options` may be NULL. */
CsvReading csv_text_read(const char *text, const Options *options);
