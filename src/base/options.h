/* What the user asked for. A text option that was not given is NULL. */
#pragma once

#include "base/arena.h"
#include "base/bitmap.h"
#include "base/buffer.h"
#include "base/column_limits.h"
#include "base/error.h"

typedef enum { METHOD_ROBUST, METHOD_CLASSIC } Method;
typedef enum { GAPS_TESTED, GAPS_CLASSIC } GapMethod;
typedef enum { MODES_AUTO, MODES_OFF } ModeSearch;
typedef enum { DATES_AUTO, DATES_DMY, DATES_MDY, DATES_YMD } DateOrder;

typedef struct {
    const char **items;
    int count;
} TextList;

/* An option as it was given. */
typedef struct {
    const astray_option *option;
    const char *value;
} Setting;

typedef struct astray_options {
    astray_command command;
    const char *name; /* what outputs call the table */

    /* Reading */
    char delimiter, decimal; /* 0 to find out */
    bool quotes_all_text;    /* as a converted sheet does, so bare numbers have decimal points */
    int skip;                /* lines before the header, or NONE to find out */
    TextList missing;        /* further cell texts or numbers that mean "no reading" */
    const char *encoding, *sheet;
    DateOrder date_order;
    const char *time;
    bool sequence, unordered;

    /* Choosing */
    TextList columns, ignore; /* names or globs */
    const char *from, *to, *target, *join;
    TextList baseline, exclude; /* periods, as FROM..TO */
    TextList where;             /* all must hold */
    Bitmap mask; /* the rows that a program chose itself; it has no words if there is none */

    /* Method */
    Method method;
    GapMethod gaps;
    double gap_multiplier, gap_quantile;
    double alpha, drop_correlated; /* 0 if not given */
    const char *by;
    const char *batch, *step;
    ModeSearch modes;
    double event_gap; /* seconds, or rows without a time column; NaN to find out */
    bool verdicts_only;
    bool force; /* outputs may replace any file that is not an input */

    /* Monitoring: two files, and what the API has read from them */
    bool adapt, no_codes;
    const char *limits, *state;
    const NamedLimits *given_limits;
    int limit_count;
    const char *state_text;
    size_t state_size; /* 0 for a fresh start */

    /* Resources */
    int threads; /* 0 for the cores that the process may use */
    size_t memory;
    astray_progress progress;
    void *progress_user;

    Buffer settings; /* Setting, in the order given */
    Arena arena;     /* owns the text above */
} Options;

Options options_default(void);
void options_free(Options *options);

/* As astray_options_set and astray_options_get. */
bool options_set(Options *options, const char *name, const char *value, Error *error);
const char *options_get(const Options *options, const char *name);

/* Keeps only the rows whose flag is set, here and in any earlier mask. */
bool options_add_mask(Options *options, const uint8_t *flags, int64_t count, Error *error);

/* Makes `copy` share nothing with `options`. Free it even after a failure. */
bool options_copy(Options *copy, const Options *options, Error *error);
