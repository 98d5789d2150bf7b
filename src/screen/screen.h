/* The attribute level: each column on its own, over the whole table. */
#pragma once

#include "screen/profile.h"
#include "table/pass.h"

/* The values between two neighbouring cuts. */
typedef struct {
    double min, max;
    int64_t count;
    bool outlying; /* small and detached; otherwise a level of the column */
} Group;

typedef struct {
    Role role;           /* as in the profile, unless the rest of the table proves that wrong */
    int64_t missing;     /* empty cells, status text and missing-value codes */
    double min, max;     /* NaN if there is no value */
    const double *cuts;  /* ascending */
    const Group *groups; /* one more than the cuts, if there is any value */
    int cut_count;
    int64_t outliers; /* values in outlying groups */
} ColumnScreen;

typedef enum { HEALTH_STUCK, HEALTH_DEAD, HEALTH_DROPOUT, HEALTH_CODE, HEALTH_TIME } HealthKind;
typedef enum { TIME_GAP, TIME_REPEAT, TIME_BACKWARD } TimeTrouble;

/* Trouble with a sensor or the clock, as opposed to the process. One entry sums up a column's
 * trouble of one kind, and gives the place of its worst spell. */
typedef struct {
    int column;
    HealthKind kind;
    TimeTrouble trouble; /* for HEALTH_TIME */
    int64_t first_row, last_row;
    double start, end; /* their times, or NaN */
    int64_t spells, rows;
    double value; /* the stuck reading, the code, or the worst step in time */
} Health;

typedef struct {
    ColumnScreen *columns;
    Health *health; /* the most serious first */
    int health_count;
    Bitmap outlier_rows; /* those with a value in an outlying group */
} ScreenFindings;

bool screen_is_outlier(const ColumnScreen *column, double value);

/* The screen rides along with a pass that reads every column. Its arguments outlive it. */
typedef struct Screen Screen;
bool screen_begin(const Job *job, const Options *options, View view, const Block *sample,
                  const Profile *profiles, bool in_order, Screen **screen, Error *error);

/* Also turns missing-value codes into NaN, so it sees each block first. */
bool screen_visit(Screen *screen, int worker, Block *block, Error *error);
bool screen_commit(Screen *screen, int worker, Error *error);

/* Fixes the cuts, reading again whatever it must. */
bool screen_finish(Screen *screen, ScreenFindings *findings, Arena *arena, Error *error);
void screen_free(Screen *screen);
