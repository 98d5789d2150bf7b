#include "base/options_table.h"

#include <limits.h>
#include <math.h>

enum {
    SCAN = ASTRAY_SCAN,
    EXPLAIN = ASTRAY_EXPLAIN,
    DEMO = ASTRAY_DEMO,
    FIT = ASTRAY_FIT,
    SCORE = ASTRAY_SCORE,
    COMPARE = ASTRAY_COMPARE,
    JUDGING = SCAN | SCORE,
    SCREENING = SCAN | EXPLAIN | ASTRAY_COLUMNS,
    MODELLING = SCAN | EXPLAIN | FIT,
    READING = SCREENING | FIT | SCORE | COMPARE,
    ALL = READING | DEMO
};

static const char row_group[] = "The row to explain", demo_group[] = "The simulation",
                  output_group[] = "Outputs (a PATH of - is standard output)",
                  choice_group[] = "Choosing columns and rows", machine_group[] = "The machine",
                  reading_group[] = "Reading a file, where it is ambiguous",
                  method_group[] = "Methods", resource_group[] = "Resources";

#define ASKED(question, member, name, value, kind, commands, group, help)                          \
    .offset = offsetof(Options, member),                                                           \
    .declared = {name, value, help, group, ASTRAY_##kind, commands, 0, false, question}
#define LIBRARY(...) ASKED(NULL, __VA_ARGS__)
#define FRONT(letter, name, value, kind, commands, group, help)                                    \
    .declared = {name, value, help, group, ASTRAY_##kind, commands, letter, true, NULL}
#define RANGE(from, to, words) .low = (from), .high = (to), .expected = (words)

/* The words of a choice are in the order of its enum. */
static const OptionEntry table[] = {
    {FRONT(0, "row", "N", INTEGER, EXPLAIN, row_group, "Data row N, counted from 1"),
     RANGE(1, 0x1p53, "a row number from 1")},
    {FRONT(0, "at", "TIME", TEXT, EXPLAIN, row_group, "The row nearest to this time")},
    {FRONT(0, "event", "N", INTEGER, EXPLAIN, row_group, "The worst row of event N"),
     RANGE(1, 0x1p53, "an event number from 1")},
    {FRONT(0, "id", "BATCH", TEXT, EXPLAIN, row_group, "A whole batch, by its name or number")},

    {FRONT(0, "rows", "N", INTEGER, DEMO, demo_group, "Rows to simulate (default 100000)"),
     RANGE(1000, 1e10, "a whole number of at least 1000")},
    {FRONT(0, "seed", "N", INTEGER, DEMO, demo_group, "Another run of the same machine"),
     RANGE(0, 0x1p53, "a whole number")},
    {FRONT(0, "shots", NULL, FLAG, DEMO, demo_group,
           "Log five rows a second, and judge each shot")},
    {FRONT('o', "output", "FILE", PATH, DEMO, demo_group, "Only write the log, as CSV")},

    {FRONT('o', "output", "MODEL.json", PATH, FIT, output_group, "Where to write the model")},
    {FRONT(0, "report", "PATH", PATH, ALL & ~(EXPLAIN | FIT), output_group,
           "The findings and their charts, as one HTML page")},
    {FRONT(0, "json", "PATH", PATH, ALL & ~FIT, output_group, "All findings, as JSON")},
    {FRONT(0, "rows", "PATH", PATH, JUDGING, output_group,
           "The outlier rows and their causes, as CSV")},
    {FRONT(0, "all-rows", NULL, FLAG, JUDGING, output_group, "Make --rows list every row")},
    {FRONT(0, "events", "PATH", PATH, JUDGING | DEMO, output_group, "The events, as CSV")},
    {FRONT(0, "alarms", "PATH", PATH, SCORE, output_group,
           "A line for each alarm raised or cleared, as CSV")},
    {LIBRARY(state, "state", "FILE", PATH, SCORE, output_group,
             "Resume from this file, and leave it for the next run")},
    {LIBRARY(adapt, "adapt", NULL, FLAG, SCORE, output_group,
             "Follow seasons and products, and tell each change once")},
    {FRONT(0, "clean", "PATH", PATH, JUDGING, output_group,
           "The table with suspect cells and codes blank, as CSV")},
    {FRONT(0, "fill", NULL, FLAG, JUDGING, output_group, "Make --clean put expected values there")},
    {FRONT(0, "batches", "PATH", PATH, JUDGING | DEMO, output_group,
           "Every batch and its score, as CSV")},
    {LIBRARY(verdicts_only, "verdicts-only", NULL, FLAG, SCORE, output_group,
             "Skip events, faults and rules, for --rows alone")},
    {LIBRARY(force, "force", NULL, FLAG, ALL, output_group,
             "Replace a file that is not an earlier output")},
    {FRONT('q', "quiet", NULL, FLAG, ALL, output_group, "Show no summary and no progress")},
    {FRONT(0, "fail-on-outliers", NULL, FLAG, JUDGING, output_group,
           "Exit with status 3 if there is a fault or an alarm")},
    {LIBRARY(name, "name", "TEXT", TEXT, ALL, output_group,
             "What to call the table (default: its file's name)")},

    /* A name may hold a comma, so these two are split only once the names are known. */
    {LIBRARY(columns, "columns", "A,B", REPEAT, READING & ~SCORE, choice_group,
             "Use only these columns: names, or globs like 'temp_*'")},
    {ASKED("Columns to leave out", ignore, "ignore", "A,B", REPEAT, READING, choice_group,
           "Leave these columns out")},
    {LIBRARY(from, "from", "TIME", TEXT, READING, choice_group,
             "Start at this time or row number")},
    {LIBRARY(to, "to", "TIME", TEXT, READING, choice_group, "End with this time or row number")},
    {LIBRARY(where, "where", "CONDITION", REPEAT, READING, choice_group,
             "Use only rows where it holds, such as 'state==RUN'")},
    {ASKED("Good period", baseline, "baseline", "FROM..TO", REPEAT, MODELLING | COMPARE,
           choice_group, "Learn from this good period (times or rows); may be repeated")},
    {LIBRARY(exclude, "exclude", "FROM..TO", REPEAT, MODELLING, choice_group,
             "Leave this period out of the baseline, or else of the table")},
    {FRONT(0, "model", "MODEL.json", PATH, EXPLAIN, choice_group,
           "Judge the rows against this model, as `score` does")},
    {ASKED("Outcome", target, "target", "OUTCOME", TEXT, JUDGING | EXPLAIN, choice_group,
           "Find what drives a column, or a condition like 'scrap==1'")},
    {ASKED("Lab file", join, "join", "FILE", PATH, JUDGING | EXPLAIN, choice_group,
           "Add lab results for --target, matched by time or batch")},

    {LIBRARY(time, "time", "COLUMN", TEXT, READING, machine_group,
             "The time column (default: found)")},
    {LIBRARY(sequence, "sequence", NULL, FLAG, READING, machine_group,
             "Rows are in time order, though there is no time column")},
    {LIBRARY(unordered, "unordered", NULL, FLAG, READING, machine_group,
             "Rows are in no order, so judge each by itself")},
    {LIBRARY(limits, "limits", "FILE", PATH, MODELLING | SCORE, machine_group,
             "CSV of column,low,high,tolerance")},
    {LIBRARY(by, "by", "COLUMN", TEXT, MODELLING, machine_group,
             "Give each value of this column a model of its own")},
    {ASKED("Groups to compare", by, "by", "COLUMN", TEXT, COMPARE, machine_group,
           "Compare each value of this column with the others")},
    {ASKED("Batch column", batch, "batch", "COLUMN", TEXT, MODELLING | DEMO, machine_group,
           "Judge whole batches; a condition may also start each")},
    {LIBRARY(step, "step", "COLUMN", TEXT, MODELLING, machine_group,
             "The steps of a batch, or none (default: found)")},
    {LIBRARY(modes, "modes", "auto|off", CHOICE, MODELLING, machine_group,
             "Look for operating modes (default auto)")},
    {LIBRARY(event_gap, "event-gap", "DURATION", DURATION, JUDGING | EXPLAIN, machine_group,
             "Outliers this close are one event: 30s, 5min, or rows"),
     .expected =
         "a duration such as 30s, 5min or 2h (a number of rows if there is no time column)"},

    {LIBRARY(delimiter, "delimiter", "CHAR", CHARACTER, READING, reading_group,
             "What separates cells: a character, tab or space"),
     .characters = ",;\t |:!#$%&*/@\\^_~", .expected = "one punctuation mark, tab or space"},
    {LIBRARY(decimal, "decimal", "CHAR", CHARACTER, READING, reading_group,
             "The decimal mark: . or ,"),
     .characters = ".,", .expected = "'.' or ','"},
    {LIBRARY(skip, "skip", "N", INTEGER, READING, reading_group, "Lines before the header"),
     RANGE(0, INT_MAX, "a number of lines")},
    {LIBRARY(no_codes, "no-codes", NULL, FLAG, ALL & ~(SCORE | DEMO), reading_group,
             "Take numbers such as -999 as readings")},
    {LIBRARY(missing, "missing", "A,B", LIST, READING, reading_group,
             "Further cells that mean no reading, such as -999")},
    {LIBRARY(encoding, "encoding", "NAME", TEXT, READING, reading_group,
             "The text's encoding, such as latin1 (default UTF-8)")},
    {LIBRARY(date_order, "date-order", "auto|dmy|mdy|ymd", CHOICE, READING, reading_group,
             "The order of day, month and year")},
    {LIBRARY(sheet, "sheet", "NAME", TEXT, READING, reading_group, "The sheet of a workbook")},

    {LIBRARY(method, "method", "robust|classic", CHOICE, MODELLING | DEMO, method_group,
             "The row model (default robust)")},
    {LIBRARY(alpha, "alpha", "P", NUMBER, MODELLING | SCORE | DEMO, method_group,
             "A fixed false-alarm rate for each row"),
     RANGE(0, 1, "a rate between 0 and 1, such as 0.001")},
    {LIBRARY(drop_correlated, "drop-correlated", "R", NUMBER, MODELLING, method_group,
             "Drop a column correlated above R with an earlier one"),
     RANGE(0, 1, "a correlation between 0 and 1, such as 0.95")},
    {LIBRARY(gaps, "gaps", "tested|classic", CHOICE, SCREENING | DEMO, method_group,
             "The column screen (default tested)")},
    {LIBRARY(gap_multiplier, "gap-multiplier", "K", NUMBER, SCREENING, method_group,
             "For --gaps classic: how wide a gap must be (default 3)"),
     RANGE(0, INFINITY, "a number above 0")},
    {LIBRARY(gap_quantile, "gap-quantile", "Q", NUMBER, SCREENING, method_group,
             "For --gaps classic: the upper quantile (default 0.75)"),
     RANGE(0.5, 1, "a number between 0.5 and 1")},

    {LIBRARY(threads, "threads", "N", INTEGER, ALL, resource_group,
             "Threads (default: the cores that this process may use)"),
     RANGE(1, 1024, "a whole number from 1 to 1024")},
    {LIBRARY(memory, "memory", "SIZE", SIZE, ALL, resource_group,
             "Memory to stay within (default 512MB, or less in a container)"),
     .expected = "a size of at least 16MB, such as 512MB or 2GB"},
};

const OptionEntry *option_entry(int index) {
    return index >= 0 && index < COUNT_OF(table) ? &table[index] : NULL;
}

bool option_shapes_findings(const astray_option *option) {
    return !option->for_front && option->group != output_group && option->group != resource_group;
}
