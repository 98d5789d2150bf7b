/* The three pages for the terminal: a scan's summary, the columns, and one row. */
#include "output/alarms.h"
#include "output/output.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "output/batches.h"
#include "output/csv/cleaned.h"
#include "output/csv/digits.h"
#include "output/story/batches.h"
#include "output/story/drivers.h"
#include "output/story/story.h"
#include "output/terminal/grid.h"

/* What fits on one screen; the JSON has the rest. */
enum { SHOWN_FAULTS = 4, DETAILED_FAULTS = 2, SHOWN_HEALTH = 3, SHOWN_CUTS = 4, CELL_DIGITS = 6 };

typedef struct {
    Speaker speaker;
    Arena arena;
    Buffer text;
} Page;

/* An empty sentence makes no line. */
static void put_line(Page *page, const char *indent, const char *sentence) {
    if (*sentence)
        text_format(&page->text, "%s%s\n", indent, sentence);
}

static void put_break(Page *page) {
    text_put(&page->text, "\n");
}

static void begin_page(Page *page, const Subject *subject) {
    *page = (Page){.speaker = speaker_for(subject->findings, &page->arena)};
    Arena *arena = &page->arena;
    text_format(&page->text, "%s: %s", text_printable(arena, subject->name),
                story_table(&page->speaker));
    double tenths = round(10 * subject->seconds);
    if (tenths > 0)
        text_format(&page->text, " (%s s)", say_number(arena, tenths / 10, 0));
    put_break(page);
}

static bool end_page(Page *page, const Sink *sink, Error *error) {
    page->text.failed |= page->arena.failed;
    bool ok = sink_drain(sink, &page->text, error);
    buffer_free(&page->text);
    arena_free(&page->arena);
    return ok;
}

static void put_health(Page *page, int most) {
    TextList lines = story_all_health(&page->speaker);
    int shown = lines.count - 1 <= most ? lines.count : most;
    put_line(page, "", lines.count > 1 ? "Sensor health:" : "");
    for (int i = 0; i < shown; i++)
        put_line(page, lines.count > 1 ? "  " : "Sensor health: ", lines.items[i]);
    if (shown < lines.count)
        text_format(&page->text, "  And %d more; `astray columns` lists them.\n",
                    lines.count - shown);
}

/* ---- A scan ---- */

/* True if it has a rule. */
static bool put_fault(Page *page, int index) {
    const Speaker *speaker = &page->speaker;
    const Fault *fault = &speaker->findings->faults[index];
    const Rule *rule = story_find_rule(speaker->findings, RULE_FOR_FAULT, index);
    bool patternless =
        !rule && index < speaker->findings->faults_searched && fault->events >= FEWEST_FOR_PATTERN;
    text_format(&page->text, "%d. %s%s\n", index + 1, story_fault(speaker, fault),
                patternless ? ". No pattern found." : "");
    put_line(page, "   ", index < DETAILED_FAULTS ? story_fault_sequence(speaker, fault) : "");
    put_line(page, "   ", rule ? story_rule(speaker, rule) : "");
    put_line(page, "   ", story_early_signs(speaker, index));
    put_line(page, "   ", index < DETAILED_FAULTS ? story_fault_readings(speaker, fault) : "");
    put_line(page, "   ", story_fault_place(speaker, fault));
    return rule != NULL;
}

static bool put_faults(Page *page) {
    const Findings *findings = page->speaker.findings;
    int shown = findings->fault_count <= SHOWN_FAULTS + 1 ? findings->fault_count : SHOWN_FAULTS;
    int64_t rows_left = findings->outliers - findings->chance_rows;
    int64_t faults_left = findings->fault_total - shown;
    bool has_rule = false;
    for (int i = 0; i < shown; i++) {
        has_rule |= put_fault(page, i);
        rows_left -= findings->faults[i].rows;
    }
    if (faults_left > 0)
        text_format(&page->text, "And %s%s%s. --json and --events list them.\n",
                    say_counted(&page->arena, faults_left, "lesser fault"),
                    rows_left > 0 ? ": " : "",
                    rows_left > 0 ? say_counted(&page->arena, rows_left, "row") : "");
    if (shown > 0 && findings->chance_rows > 0)
        text_format(&page->text, "%s: %s.\n",
                    findings->baseline ? "Within what chance would flag"
                                       : "Mild and brief, just over the limit",
                    say_counted(&page->arena, findings->chance_rows, "row"));
    const Rule *rule = story_find_rule(findings, RULE_FOR_OUTLIERS, NONE);
    if (rule && !has_rule)
        put_line(page, "Taken together: ", story_rule(&page->speaker, rule));
    return has_rule || rule;
}

static void put_unusual_rows(Page *page) {
    const Findings *findings = page->speaker.findings;
    put_line(page, "",
             findings->outliers > 0 ? "The most unusual:"
                                    : "The most unusual, though within the limit:");
    for (int i = 0; i < findings->unusual_count; i++) {
        const Outlier *row = &findings->unusual[i];
        put_line(page, "  ", story_row(&page->speaker, row->row, row->time, &row->blame));
    }
}

static bool put_target(Page *page) {
    const Findings *findings = page->speaker.findings;
    const DriverList *drivers = &findings->target.drivers;
    const Rule *rule = story_find_rule(findings, RULE_FOR_TARGET, NONE);
    put_line(page, "\n", story_target(&page->speaker));
    Speaker of_drivers = speaker_for_drivers(&page->speaker);
    for (int k = 0; k < drivers->count; k++)
        text_format(&page->text, "%d. %s\n", k + 1, story_driver(&of_drivers, &drivers->items[k]));
    put_line(page, "   ",
             rule ? story_rule(&page->speaker, rule) : story_no_drivers(&page->speaker));
    put_line(page, "",
             drivers->count > 0
                 ? "In brackets is each one's share of the variation. None is proved to be a cause."
                 : "");
    return rule && drivers->count == 0;
}

/* Whether the list of faults leaves out much of the blame. */
static bool hides_suspects(const Findings *findings) {
    return findings->fault_total > SHOWN_FAULTS + 1 ||
           (findings->fault_count > 0 && findings->faults[0].scattered_columns > 0);
}

static bool summarise_batches(const Subject *subject, const Sink *sink, Error *error) {
    Page page;
    begin_page(&page, subject);
    output_batch_summary(&page.speaker, &page.text);
    put_health(&page, SHOWN_HEALTH);
    if (subject->findings->target.text)
        put_target(&page);
    put_line(&page, "", story_join(&page.speaker));
    put_line(&page, "", story_cleaning(&page.speaker, subject->options));
    return end_page(&page, sink, error);
}

bool output_summary(const Subject *subject, const Sink *sink, Error *error) {
    const Findings *findings = subject->findings;
    if (findings->batches)
        return summarise_batches(subject, sink, error);
    Page page;
    const Speaker *speaker = &page.speaker;
    begin_page(&page, subject);
    put_line(&page, "", story_headline(speaker));
    put_break(&page);

    size_t before = page.text.size;
    bool has_rule = put_faults(&page);
    if (findings->unusual_count > 0)
        put_unusual_rows(&page);
    if (findings->target.text)
        has_rule |= put_target(&page);
    put_line(&page, "\n", story_shifts(speaker));
    if (page.text.size > before)
        put_break(&page);

    if (*story_alarm_count(speaker))
        text_format(&page.text, "%s\n\n", story_alarms(speaker));
    put_line(&page, "", story_join(speaker));
    put_line(&page, "", story_cleaning(speaker, subject->options));
    put_health(&page, SHOWN_HEALTH);
    put_line(&page, "", hides_suspects(findings) ? story_causes(speaker) : "");
    put_line(&page, "", story_baseline(speaker));
    put_line(&page, "", story_status_text(speaker));
    put_line(&page, "", story_order(speaker));
    put_line(&page, "", story_batch_suggestion(speaker));
    put_line(&page, "",
             has_rule ? "A rule shows what goes together; it does not prove a cause." : "");
    put_line(&page, "\n", story_advice(speaker, "\n"));
    return end_page(&page, sink, error);
}

/* ---- The columns ---- */

static const char *say_cuts(const Speaker *speaker, const ColumnScreen *column) {
    const char *cuts[SHOWN_CUTS];
    int shown = MIN(column->cut_count, SHOWN_CUTS);
    for (int i = 0; i < shown; i++) {
        int digits = digits_to_tell_apart(column->cuts[i], column->groups[i].max);
        cuts[i] = say_number(speaker->arena, column->cuts[i], digits);
    }
    return say_list(speaker->arena, cuts, shown, column->cut_count);
}

/* How a column's values fall apart, and what stood in for missing ones. */
static const char *say_remarks(const Speaker *speaker, int index) {
    Arena *arena = speaker->arena;
    const Column *column = &speaker->schema->columns[index];
    const ColumnScreen *screen = &speaker->findings->screen.columns[index];
    const char *text = "";
    if (screen->role == ROLE_CATEGORY && column->categories)
        text = say_counted(arena, dictionary_size(column->categories), "value");
    else if (screen->role == ROLE_TIME && index == speaker->schema->time)
        text = say_period(speaker);
    else if (screen->cut_count > 0)
        text = say(arena, "cut at %s", say_cuts(speaker, screen));
    const StatusTexts *status = &speaker->findings->notes.status[index];
    for (int i = 0; i < status->kind_count; i++)
        text = say(arena, "%s%s'%s' x %s", text, *text ? "; " : "",
                   text_printable(arena, status->kinds[i].text),
                   say_count(arena, status->kinds[i].count));
    return text;
}

static void put_facts(Page *page) {
    const Source *source = page->speaker.findings->source;
    for (int i = 0; i < source->fact_count; i++) {
        const char *value = text_printable(&page->arena, source->facts[i].value);
        const char *quote = strlen(value) == 1 ? "'" : "";
        text_format(&page->text, "%s%s: %s%s%s%s", i == 0 ? "Read with " : "",
                    source->facts[i].name, quote, value, quote,
                    i + 1 < source->fact_count ? "; " : "\n");
    }
}

bool output_columns(const Subject *subject, const Sink *sink, Error *error) {
    static const GridColumn heads[] = {{"column", false},  {"unit", false}, {"role", false},
                                       {"missing", true},  {"min", true},   {"max", true},
                                       {"outliers", true}, {"notes", false}};
    Page page;
    const Speaker *speaker = &page.speaker;
    Arena *arena = &page.arena;
    begin_page(&page, subject);
    put_facts(&page);
    put_break(&page);

    Grid grid = {heads, COUNT_OF(heads), {0}};
    for (int j = 0; j < speaker->schema->width; j++) {
        const Column *column = &speaker->schema->columns[j];
        const ColumnScreen *screen = &subject->findings->screen.columns[j];
        bool numeric = column->kind == KIND_NUMBER;
        const char *cells[] = {say_column(speaker, j),
                               text_printable(arena, column->unit),
                               role_name(screen->role),
                               screen->missing ? say_count(arena, screen->missing) : "",
                               numeric ? say_cell(speaker, j, screen->min, CELL_DIGITS) : "",
                               numeric ? say_cell(speaker, j, screen->max, CELL_DIGITS) : "",
                               screen->outliers ? say_count(arena, screen->outliers) : "",
                               say_remarks(speaker, j)};
        grid_add_row(&grid, cells);
    }
    grid_finish(&grid, &page.text);
    if (subject->findings->screen.health_count > 0)
        put_break(&page);
    put_health(&page, subject->findings->screen.health_count);
    return end_page(&page, sink, error);
}

/* ---- One row ---- */

static void put_verdict(Page *page, const Explanation *explanation) {
    static const char *const verdicts[] = {
        [LEVEL_NONE] = "is not an outlier",
        [LEVEL_ATTRIBUTE] = "is an outlier: a value stands apart in its own column",
        [LEVEL_SYSTEM] = "is an outlier: its readings do not fit together",
        [LEVEL_BOTH] = "is an outlier, both in one column and across columns"};
    Arena *arena = &page->arena;
    const Findings *findings = page->speaker.findings;
    const Verdict *verdict = &explanation->verdict;
    text_format(&page->text, "Row %" PRId64, verdict->row + 1);
    if (*verdict->time_text)
        text_format(&page->text, " (%s)", text_printable(arena, verdict->time_text));
    text_format(&page->text, " %s.\n", verdicts[verdict->level]);

    char p_value[DIGITS_SIZE] = {0};
    put_p_value(p_value, verdict->log_p, 2);
    text_format(&page->text, "Score %s, against a limit of %s (d2 %s over %s, p = %s).\n",
                say_number(arena, verdict->score.score, 3),
                say_number(arena, findings->limit.score, 3),
                say_number(arena, verdict->score.d2, 4),
                say_counted(arena, verdict->score.cells, "signal"), p_value);
    if ((verdict->level & LEVEL_SYSTEM) && verdict->score.lead)
        put_line(page, "",
                 findings->in_order ? "It is the rows around it that show this."
                                    : "It is far from most other rows.");
    if (explanation->event != NONE)
        text_format(&page->text, "It is part of event %" PRId64 ".\n", explanation->event + 1);
    if (findings->model->mode_count > 1)
        text_format(&page->text, "Its mode is %s.\n",
                    text_printable(arena, findings->model->modes[verdict->score.mode].name));
}

static void put_suspects(Page *page, const Blame *blame) {
    put_break(page);
    for (int i = 0; i < blame->count; i++)
        text_format(&page->text, "%s %s.\n", say_column(&page->speaker, blame->suspects[i].column),
                    say_suspect(&page->speaker, &blame->suspects[i]));
    put_line(page, "", blame->widespread ? "Other sensors are off as well." : "");
}

static void put_sequence(Page *page, const Explanation *explanation) {
    static const GridColumn heads[] = {{"column", false}, {"left at", false}, {"after", false},
                                       {"usual", true},   {"extreme", true},  {"unit", false},
                                       {"score", true},   {"back at", false}};
    const Speaker *speaker = &page->speaker;
    const Departure *first = explanation->sequence.items;
    text_format(&page->text, "\nThe sequence of event %" PRId64 ":\n", explanation->event + 1);
    Grid grid = {heads, COUNT_OF(heads), {0}};
    for (const Departure *one = first; one < first + explanation->sequence.count; one++) {
        int j = one->column, digits = digits_to_tell_apart(one->usual, one->extreme);
        const char *cells[] = {say(&page->arena, "%s%s", say_column(speaker, j),
                                   one->is_setting ? " (a setting)" : ""),
                               say_row(speaker, one->row, one->time),
                               one == first ? "" : story_delay(speaker, first, one),
                               say_cell(speaker, j, one->usual, digits),
                               say_cell(speaker, j, one->extreme, CELL_DIGITS + 3),
                               text_printable(&page->arena, speaker->schema->columns[j].unit),
                               say_number(&page->arena, one->score, 2),
                               one->back_row == NONE ? "still off"
                                                     : say_row(speaker, one->back_row, NAN)};
        grid_add_row(&grid, cells);
    }
    grid_finish(&grid, &page->text);
}

bool output_explanation(const Subject *subject, const Sink *sink, Error *error) {
    static const GridColumn heads[] = {
        {"column", false}, {"value", true}, {"expected", true}, {"unit", false}, {"share", true}};
    const Explanation *explanation = subject->explanation;
    Page page;
    const Speaker *speaker = &page.speaker;
    begin_page(&page, subject);
    if (explanation->batch) {
        output_batch_explanation(speaker, explanation->batch, &page.text);
        return end_page(&page, sink, error);
    }
    put_verdict(&page, explanation);
    if (explanation->verdict.level != LEVEL_NONE)
        put_suspects(&page, &explanation->blame);
    if (explanation->sequence.count > 0)
        put_sequence(&page, explanation);
    put_break(&page);

    Grid grid = {heads, COUNT_OF(heads), {0}};
    for (int i = 0; i < speaker->schema->width; i++) {
        const Suspect *cell = &explanation->columns[i];
        int j = cell->column;
        Role role = subject->findings->screen.columns[j].role;
        if (!role_is_signal(role) && role != ROLE_CATEGORY && isnan(cell->expected))
            continue;
        int digits = MIN(digits_to_tell_apart(cell->expected, cell->value), CELL_DIGITS + 3);
        const char *cells[] = {
            say_column(speaker, j),
            isnan(cell->value) ? "missing" : say_cell(speaker, j, cell->value, CELL_DIGITS + 3),
            say_cell(speaker, j, cell->expected, digits),
            text_printable(&page.arena, speaker->schema->columns[j].unit),
            cell->share >= 0.005 ? say(&page.arena, "%.0f%%", 100 * cell->share) : ""};
        grid_add_row(&grid, cells);
    }
    grid_finish(&grid, &page.text);
    put_line(&page, "\n",
             "Expected is what the other columns imply.\n"
             "Share is how much of d2 would go, were the value as expected.");
    return end_page(&page, sink, error);
}
