#include "output/output.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "output/csv_field.h"
#include "output/event_list.h"
#include "output/phrases.h"

enum { PEAK_DIGITS = 6, DRAIN_BYTES = 1 << 16 };

typedef struct {
    const Findings *findings;
    const Sink *sink;
    Buffer text;
} EventWriter;

static void put_last_field(Buffer *text, const char *value) {
    size_t room = CSV_FIELD_SIZE(strlen(value));
    char *start = buffer_extend(text, room);
    if (start)
        text->size -= room - (size_t)(put_csv_field(start, value) - start);
    text_put(text, "\n");
}

static bool put_event(void *context, const ListedEvent *listed, Error *error) {
    EventWriter *writer = context;
    const Event *event = &listed->event;
    Arena arena = {0};
    Speaker speaker = speaker_for(writer->findings, &arena);
    text_format(&writer->text,
                "%" PRId64 ",%" PRId64 ",%" PRId64 ",%s,%s,%" PRId64 ",%s,%" PRId64 ",%s,",
                listed->index + 1, event->first_row + 1, event->last_row + 1,
                say_timestamp(&speaker, event->start), say_timestamp(&speaker, event->end),
                event->rows, say_number(&arena, event->peak, PEAK_DIGITS), event->peak_row + 1,
                event->fault == NONE ? "" : say(&arena, "%d", event->fault + 1));
    const char *columns = "";
    for (int i = 0; i < event->column_count; i++)
        columns = say(&arena, "%s%s%s", columns, i ? " | " : "",
                      speaker.schema->columns[event->columns[i]].name);
    put_last_field(&writer->text, columns);
    writer->text.failed |= arena.failed;
    arena_free(&arena);
    return writer->text.size < DRAIN_BYTES || sink_drain(writer->sink, &writer->text, error);
}

bool output_events(const Subject *subject, const Sink *sink, Error *error) {
    EventWriter writer = {.findings = subject->findings, .sink = sink};
    text_put(&writer.text, "event,first_row,last_row,start,end,rows,peak,peak_row,fault,columns\n");
    bool ok = event_list_visit(subject->findings, put_event, &writer, error) &&
              sink_drain(sink, &writer.text, error);
    buffer_free(&writer.text);
    return ok;
}
