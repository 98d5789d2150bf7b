/* From the rows of a long table to its sorted readings, and what was left out on the way. */
#pragma once

#include "input/pivot/detect.h"
#include "input/pivot/readings.h"

typedef struct {
    int64_t readings, numbers, switch_words;
    double earliest, latest;
    Reading last, first_of_hour;
    Dictionary *texts; /* if its readings are words, and they have been read */
} TagHistory;

/* Set the first three members and leave the rest zero. Free it even after a failure. */
typedef struct {
    const Source *source;
    LongColumns columns;
    Readings *readings;

    Tags tags;
    int tag_count;
    bool has_repeats;                 /* some tag has had two different readings at one time */
    bool has_dropped;                 /* a reading that repeated the one before */
    bool has_folds, clocks_went_back; /* an hour came twice; and with other readings */
    TagHistory *histories;            /* by tag */
    int64_t unplaced;                 /* readings with no tag or no time */
    int64_t disowned;                 /* readings whose quality is bad */
    int64_t marks;                    /* rows that are the logger's own remarks */
    Buffer is_mark;                   /* a byte for each name of a sensor */
} PivotLoader;

bool loader_run(PivotLoader *loader, const Job *job, ReadNotes *notes, Error *error);
void loader_free(PivotLoader *loader);

/* The column of a paired table that has this tag's readings. */
int loader_paired_column(const PivotLoader *loader, int tag);

/* Whether a tag holds words such as "on" and "off" in place of numbers. */
static inline bool tag_is_switch(const TagHistory *history) {
    return history->switch_words > history->numbers;
}
