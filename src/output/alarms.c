#include "output/alarms.h"

#include <string.h>

#include "output/csv_field.h"
#include "output/digits.h"

enum { EXPECTED_DIGITS = 9, ALARM_FIELDS = 7, READING_DIGITS = 7 };

static char *put_word(char *end, const char *word) {
    return stpcpy(stpcpy(end, ","), word);
}

void output_alarm(const Findings *findings, const Alarm *alarm, Buffer *text) {
    const Suspect *cell = &alarm->cell;
    const char *name =
        cell->column == NONE ? "" : findings->source->schema.columns[cell->column].name;
    size_t room =
        ALARM_FIELDS * (size_t)DIGITS_SIZE + CSV_FIELD_SIZE(sizeof(TimeText) + strlen(name));
    char *start = buffer_extend(text, room), *end = start;
    if (!start)
        return;
    end = put_integer(end, (uint64_t)alarm->row + 1);
    end = put_csv_field(put_word(end, ""), alarm->time_text.text);
    end = put_word(put_word(end, alarm_change_name(alarm)), alarm_kind_name(alarm->kind));
    end = put_csv_field(put_word(end, ""), name);
    end = put_number(put_word(end, ""), cell->value, 0);
    end = put_number(put_word(end, ""), cell->expected, EXPECTED_DIGITS);
    *end++ = '\n';
    text->size -= room - (size_t)(end - start);
}

bool output_alarms_after(const Subject *subject, Buffer *text, const Sink *sink, Error *error) {
    Buffer log = {0};
    bool ok = analysis_alarms(subject->job, subject->analysis, &log, error);
    if (text->size == 0)
        buffer_append(text, ALARMS_HEADER, strlen(ALARMS_HEADER));
    for (int64_t k = 0; k < BUFFER_COUNT(&log, Alarm); k++)
        output_alarm(subject->findings, (const Alarm *)log.data + k, text);
    buffer_free(&log);
    return ok && sink_drain(sink, text, error);
}

bool output_alarms(const Subject *subject, const Sink *sink, Error *error) {
    Buffer text = {0};
    bool ok = output_alarms_after(subject, &text, sink, error);
    buffer_free(&text);
    return ok;
}

const char *story_alarm_count(const Speaker *speaker) {
    const Findings *findings = speaker->findings;
    if (findings->raised_alarms + findings->open_alarms == 0)
        return "";
    return say(speaker->arena,
               "%s raised in these rows, and %s open after them. --alarms names the sensors.",
               say_counted(speaker->arena, findings->raised_alarms, "alarm"),
               say_count(speaker->arena, findings->open_alarms));
}

static const char *say_raising(const Speaker *speaker, const Alarm *alarm) {
    const Suspect *cell = &alarm->cell;
    if (alarm->kind == ALARM_OUTLIER)
        return say_suspect(speaker, cell);
    if (alarm->kind == ALARM_DEAD)
        return "has stopped giving readings";
    const char *value = say_quantity(speaker, cell->column, cell->value, READING_DIGITS);
    if (alarm->kind == ALARM_STUCK)
        return say(speaker->arena, "is stuck at %s", value);
    return say(speaker->arena, "reads %s, %s its limit of %s", value,
               cell->value > cell->expected ? "above" : "below",
               say_cell(speaker, cell->column, cell->expected, 0));
}

const char *story_alarm(const Speaker *speaker, const Alarm *alarm) {
    static const char *const CLEARED[] = {[ALARM_OUTLIER] = "is as expected again",
                                          [ALARM_LIMIT] = "is within its limits again",
                                          [ALARM_STUCK] = "is moving again",
                                          [ALARM_DEAD] = "is reading again"};
    if (alarm->cell.column == NONE)
        return alarm->raised ? "the readings do not fit together"
                             : "the readings fit together again";
    const char *others = say(speaker->arena, ", together with %d other sensors", alarm->others);
    return say(speaker->arena, "%s %s%s", say_column(speaker, alarm->cell.column),
               alarm->raised ? say_raising(speaker, alarm) : CLEARED[alarm->kind],
               alarm->others ? others : "");
}
