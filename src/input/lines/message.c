#include "input/lines/message.h"

#include "base/json.h"
#include "base/text.h"
#include "input/csv/records.h"

static void clear(Message *message) {
    arena_free(&message->arena);
    message->entries.size = 0;
}

void message_free(Message *message) {
    clear(message);
    buffer_free(&message->entries);
}

static void add(Message *message, const char *key, const char *text) {
    if (!key || !text || !buffer_append(&message->entries, &(Entry){key, text}, sizeof(Entry)))
        message->arena.failed = true;
}

bool line_is_json(Text line) {
    line = text_trim(line);
    Text rest = line.length ? text_trim((Text){line.at + 1, line.length - 1}) : line;
    return rest.length && line.at[0] == '{' && rest.at[0] == '"';
}

static void add_leaf(void *context, const char *path, const char *text) {
    Message *message = context;
    add(message, arena_string(&message->arena, path), arena_string(&message->arena, text));
}

bool message_read_json(Message *message, Text line) {
    clear(message);
    line = text_trim(line);
    return json_each_leaf(line.at, line.length, add_leaf, message);
}

void message_read_fields(Message *message, Text line, char delimiter, const Message *header) {
    clear(message);
    Fields fields = fields_of(line, delimiter);
    for (Text field; message_count(message) <= MOST_COLUMNS && fields_next(&fields, &field);) {
        int k = message_count(message);
        char *text = NEW(&message->arena, char, field.length + 1);
        if (text)
            text[cell_copy(field, text)] = '\0';
        add(message, header && k < message_count(header) ? message_entry(header, k)->text : "",
            text);
    }
}

char line_delimiter(Text line) {
    char best = ',';
    int most = 1;
    for (const char *delimiter = "\t;,|"; *delimiter; delimiter++) {
        Fields fields = fields_of(line, *delimiter);
        int count = 0;
        for (Text field; fields_next(&fields, &field);)
            count++;
        if (count > most)
            best = *delimiter;
        most = MAX(count, most);
    }
    return best;
}

int message_names_among(const Message *message, Dictionary *names) {
    int count = 0;
    for (int k = 0; k < message_count(message); k++) {
        Text text = text_of(message_entry(message, k)->text);
        bool is_name = dictionary_find(names, text.at, text.length) != NONE;
        if (!is_name && cell_is_value(text))
            return NONE;
        count += is_name && text.length > 0;
    }
    return count;
}

/* A line break becomes a space, so that a row stays one line. */
static void put_cell(const char *cell, char delimiter, Buffer *text) {
    if (!cell[strcspn(cell, (char[]){delimiter, '"', '\r', '\n', '\0'})]) {
        text_put(text, cell);
        return;
    }
    text_put(text, "\"");
    for (const char *c = cell; *c; c++) {
        buffer_append(text, *c == '\r' || *c == '\n' ? " " : c, 1);
        text_put(text, *c == '"' ? "\"" : "");
    }
    text_put(text, "\"");
}

void put_cells(const char *const *cells, int count, char delimiter, Buffer *text) {
    for (int j = 0; j < count; j++) {
        put_cell(cells[j] ? cells[j] : "", delimiter, text);
        buffer_append(text, j + 1 < count ? &delimiter : "\n", 1);
    }
}

bool message_is_header(const Message *message, Dictionary *names) {
    int count = message_names_among(message, names);
    return count > 1 && count <= dictionary_size(names) &&
           2 * count > MIN(dictionary_size(names), message_count(message));
}

bool message_equals(const Message *a, const Message *b) {
    bool equals = message_count(a) == message_count(b);
    for (int k = 0; equals && k < message_count(a); k++)
        equals = strcmp(message_entry(a, k)->text, message_entry(b, k)->text) == 0;
    return equals;
}
