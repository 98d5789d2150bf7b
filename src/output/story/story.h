/* The findings in sentences, which the summary, the JSON and the report all show.
 * Each is printable and lives in the speaker's arena; it is "" where there is nothing to say. */
#pragma once

#include "output/story/phrases.h"

/* ---- The table as a whole ---- */

/* "3,600,000 rows, 122 columns, 5 Jan to 13 Jan 2026" */
const char *story_table(const Speaker *speaker);
/* "19,412 outlier rows (0.54%) in 2,807 events" */
const char *story_headline(const Speaker *speaker);
/* "chance would flag about 12", for rows that were judged against a baseline. */
const char *story_chance(const Speaker *speaker);
/* What to try, if so many rows are flagged that the model may not fit: with `between` between its
 * sentences. */
const char *story_advice(const Speaker *speaker, const char *between);
/* How to look into a lasting change of level. */
const char *story_shifts(const Speaker *speaker);
/* Says that --sequence would help, if the rows' order was not known. */
const char *story_order(const Speaker *speaker);
/* The counts at each level, and what they mean for limits on single sensors. */
const char *story_levels(const Speaker *speaker);
const char *story_levels_meaning(const Speaker *speaker);
/* The columns that are suspected most often. */
const char *story_causes(const Speaker *speaker);
const char *story_modes(const Speaker *speaker);
/* What the rows were judged against, if not one another. */
const char *story_baseline(const Speaker *speaker);
/* The signals used, and the columns that add none. */
const char *story_model(const Speaker *speaker);
const char *story_relation(const Speaker *speaker, const Relation *relation);
/* Cells that held status text in place of a number. */
const char *story_status_text(const Speaker *speaker);
/* How often the --target outcome goes with outlier rows. */
const char *story_target(const Speaker *speaker);

/* ---- One finding ---- */

/* In a smaller table with no time column, neighbouring outliers may be a coincidence. */
enum { FEWEST_FOR_ORDER = 100 };

/* Whether one long stretch of this fault is most of the outliers. */
bool story_is_lasting(const Findings *findings, const Fault *fault);
/* Whether that stretch opens the table. The model takes the majority for normal, so after a lasting
 * change it flags the past. */
bool story_is_step(const Findings *findings, const Fault *fault);
/* The flagged rows that come before such a step. */
Event story_before_step(const Fault *fault);

/* A sensor that moved to a new level, and stayed there. */
typedef struct {
    int column;
    int64_t row; /* the first in time at the new level */
    double time;
    double before, after; /* typical readings */
} Shift;

/* False if the fault is no such thing. */
bool story_shift(const Findings *findings, const Fault *fault, Shift *shift);

/* "press_07 runs about 31 bar too high: 17,620 rows in 12 events, 59 minutes in all" */
const char *story_fault(const Speaker *speaker, const Fault *fault);
/* Its two halves: what is wrong, and how much of it there is. */
const char *story_fault_symptom(const Speaker *speaker, const Fault *fault);
const char *story_fault_extent(const Speaker *speaker, const Fault *fault);
/* "Typically it reads 182 bar where about 151 is expected." */
const char *story_fault_readings(const Speaker *speaker, const Fault *fault);
/* "Seen from 11 Jan 03:10 to 04:25; worst in row 1234." */
const char *story_fault_place(const Speaker *speaker, const Fault *fault);

/* Whether the fault is mostly one event, which spread from sensor to sensor. */
bool story_is_upset(const Fault *fault);
/* "An upset that began in feed, at row 161, and is still going on" */
const char *story_upset(const Speaker *speaker, const Fault *fault);
/* "feed fell from 0.25 to 0; valve followed at once (up to 100) and 31 more." */
const char *story_fault_sequence(const Speaker *speaker, const Fault *fault);
/* "feed fell from 0.25 to 0" */
const char *story_departure(const Speaker *speaker, const Departure *one);
/* "14 rows later" */
const char *story_delay(const Speaker *speaker, const Departure *first, const Departure *one);
/* The fault's one suspect, if that is only a set-point that was changed; or else NULL. */
const Departure *story_changed_setting(const Fault *fault);

/* Its main suspect or, for a running total, "The rise in" that. */
const char *story_subject(const Speaker *speaker, const Fault *fault);
/* ", for the same load", if it takes another sensor to see the fault. */
const char *story_partner(const Speaker *speaker, const Fault *fault);
/* The symptom of a drift or of a fault of motion: "flow swings by 3 l/min either way, every 16
 * minutes". */
const char *story_pattern(const Speaker *speaker, const Fault *fault);
/* "At that rate it will reach its limit of 6 mbar in about 12 days." */
const char *story_forecast(const Speaker *speaker, const Fault *fault);

/* The figures behind those, which are NaN where they do not apply. */
double story_period_seconds(const Findings *findings, const Fault *fault);
double story_rate_per_second(const Findings *findings, const Fault *fault);
double story_rows_to_limit(const Findings *findings, const Fault *fault);

/* That a handful of events have no pattern is no news. */
enum { FEWEST_FOR_PATTERN = 5 };

/* The best rule for a subject, or NULL. `fault` matters only for RULE_FOR_FAULT. */
const Rule *story_find_rule(const Findings *findings, RuleSubject subject, int fault);
/* "When oil_temp > 61.8 and recipe = B, 97% of rows show it; otherwise 0.01%." */
const char *story_rule(const Speaker *speaker, const Rule *rule);
/* Likewise, where its cases are not "rows". */
const char *story_rule_over(const Speaker *speaker, const Rule *rule, const char *cases);

/* "flow_02 has been stuck at 14.2 since 11 Jan 03:10." */
const char *story_health(const Speaker *speaker, const Health *health);
/* All such sentences, with one for each set of columns that have the same trouble. */
TextList story_all_health(const Speaker *speaker);

/* "row 17 (5 Jan 03:10): flow_02 reads 19 where about 14.2 is expected" */
const char *story_row(const Speaker *speaker, int64_t row, double time, const Blame *blame);
