#include "input/csv/records.h"

enum { LONGEST_QUOTE = 1 << 20 };

/* ---- Fields ---- */

static const char *skip_padding(const char *at, const char *end, char delimiter) {
    for (size_t size = 0; (size = padding_at(at, end)) && *at != delimiter;)
        at += size;
    return at;
}

/* The quote that closes the one before `at`; NULL if there is none. */
static const char *closing_quote(const char *at, const char *end) {
    while ((at = memchr(at, '"', (size_t)(end - at))) && at + 1 < end && at[1] == '"')
        at += 2;
    return at;
}

Fields fields_of(Text record, char delimiter) {
    if (delimiter == ' ')
        record = text_trim(record);
    return (Fields){record.at, text_end(record), delimiter, false};
}

bool fields_next(Fields *fields, Text *field) {
    if (fields->done)
        return false;
    const char *end = fields->end, *stop = NULL;
    char delimiter = fields->delimiter;
    const char *at = skip_padding(fields->at, end, (char)(delimiter == ' ' ? '\n' : delimiter));
    if (at < end && *at == '"' && (stop = closing_quote(at + 1, end)))
        stop = skip_padding(stop + 1, end, delimiter);
    if (!stop || (stop < end && *stop != delimiter))
        for (stop = at; stop < end && *stop != delimiter;)
            stop++;
    *field = text_between(fields->at, stop);
    fields->done = stop == end;
    fields->at = stop + !fields->done;
    return true;
}

static bool count_fits(const Dialect *dialect, int count) {
    return count == dialect->fields || count == dialect->width;
}

bool record_split(const Dialect *dialect, Text record, Text *fields, int *count) {
    Fields rest = fields_of(record, dialect->delimiter);
    bool spills = false;
    Text field = {0};
    for (*count = 0; fields_next(&rest, &field); ++*count) {
        if (*count < dialect->width)
            fields[*count] = field;
        else /* a spreadsheet pads every row out to a remark that was typed beside the table */
            spills |= cell_unwrap(field).length > 0 && cell_is_value(cell_unwrap(field));
    }
    for (int j = *count; j < dialect->width; j++)
        fields[j] = (Text){text_end(record), 0};
    /* Where rows end in a separator, one that is short and still does so has lost a field. */
    bool lost_one = *count < dialect->fields && !cell_unwrap(field).length;
    return count_fits(dialect, *count) && !spills && !lost_one;
}

/* ---- Records ---- */

char *scanner_text(Buffer *buffer, size_t size) {
    /* The cells that a short row lacks are placed a byte apart, beyond its end. */
    size_t total = size + 2 * (size_t)TEXT_MARGIN + MOST_COLUMNS;
    if (total > buffer->size && !buffer_extend(buffer, total - buffer->size))
        return NULL;
    char *text = (char *)buffer->data + TEXT_MARGIN;
    memset(buffer->data, '\n', TEXT_MARGIN);
    memset(text + size, '\n', TEXT_MARGIN);
    return text;
}

static inline bool next_line(Scanner *scanner, const Dialect *dialect, Record *record, bool *odd) {
    if (scanner->at == scanner->end)
        return false;
    const char *line_end = dialect->kernels->find_end(scanner->at, odd);
    if (line_end == scanner->end && !scanner->complete)
        return false;
    *record = (Record){text_between(scanner->at, line_end), scanner->line};
    scanner_pass(scanner, line_end);
    return true;
}

bool scanner_next_line(Scanner *scanner, const Dialect *dialect, Record *record) {
    bool odd = false;
    return next_line(scanner, dialect, record, &odd);
}

static bool leaves_quote_open(const Dialect *dialect, Text line) {
    Fields fields = fields_of(line, dialect->delimiter);
    for (Text field; fields_next(&fields, &field);) {
        field = text_trim(field);
        if (field.length && *field.at == '"' && !closing_quote(field.at + 1, text_end(line)))
            return true;
    }
    return false;
}

static bool could_stand_alone(const Dialect *dialect, Text line) {
    Fields fields = fields_of(line, dialect->delimiter);
    int count = 0;
    bool any_value = false;
    for (Text field; fields_next(&fields, &field); count++)
        any_value = any_value || cell_is_value(cell_unwrap(field));
    return any_value &&
           (dialect->width || dialect->fields > 1 ? count_fits(dialect, count) : count > 1);
}

static bool is_one_record(const Dialect *dialect, Text lines) {
    Fields fields = fields_of(lines, dialect->delimiter);
    int count = 0;
    for (Text field; fields_next(&fields, &field); count++) {
        field = text_trim(field);
        bool breaks = memchr(field.at, '\n', field.length) || memchr(field.at, '\r', field.length);
        if (breaks && (*field.at != '"' ||
                       closing_quote(field.at + 1, text_end(field)) != text_end(field) - 1))
            return false;
    }
    return !dialect->width || count_fits(dialect, count);
}

/* Extends `record` to the line that closes its open quote, unless that would swallow rows or make
 * a bad one. False if the text ends before that can be told. */
static bool join_lines(Scanner *scanner, const Dialect *dialect, Record *record) {
    Scanner ahead = *scanner;
    int whole_rows = could_stand_alone(dialect, record->text);
    Record line = *record;
    for (bool closed = false; !closed;) {
        if (!next_line(&ahead, dialect, &line, &closed))
            return ahead.complete || ahead.end - record->text.at > LONGEST_QUOTE;
        whole_rows += could_stand_alone(dialect, line.text);
        if (whole_rows > 1 || text_end(line.text) - record->text.at > LONGEST_QUOTE)
            return true;
    }
    Text lines = text_between(record->text.at, text_end(line.text));
    if (is_one_record(dialect, lines)) {
        record->text = lines;
        *scanner = ahead;
    }
    return true;
}

bool scanner_next_record(Scanner *scanner, const Dialect *dialect, Record *record) {
    bool odd = false;
    if (!next_line(scanner, dialect, record, &odd))
        return false;
    if (!odd || !leaves_quote_open(dialect, record->text) || join_lines(scanner, dialect, record))
        return true;
    scanner->at = record->text.at;
    scanner->line = record->line;
    return false;
}

/* ---- Rows ---- */

Text record_label(const Dialect *dialect, Text record) {
    Fields fields = fields_of(record, dialect->delimiter);
    Text cell = {record.at, 0};
    for (Text field; !cell.length && fields_next(&fields, &field);)
        cell = cell_unwrap(field);
    return cell;
}

bool record_is_total(const Dialect *dialect, Text record) {
    if (!cell_is_total(record_label(dialect, record)))
        return false;
    Fields fields = fields_of(record, dialect->delimiter);
    for (Text field; fields_next(&fields, &field);)
        if (cell_is_time(cell_unwrap(field)))
            return false;
    return true;
}

void dialect_finish(Dialect *dialect) {
    for (int c = 0; c < COUNT_OF(dialect->doubtful); c++)
        dialect->doubtful[c] = (c < '0' || c > '9') && c != '-';
    dialect->doubtful[(uint8_t)dialect->delimiter] = true;
    for (int i = 0; i < dialect->head_count; i++)
        dialect->doubtful[(uint8_t)dialect->head[i].at[0]] = true;
}

bool record_is_row(const Dialect *dialect, Text record) {
    size_t quote = record.length > 1 && record.at[0] == '"';
    if (record.length && !dialect->doubtful[(uint8_t)record.at[0]])
        return true;
    Text line = text_trim(record);
    for (int i = 0; i < dialect->head_count; i++)
        if (text_equals(line, dialect->head[i]))
            return false;
    if (record.length && !dialect->doubtful[(uint8_t)record.at[quote]])
        return true;
    if (line.length && line.at[0] == '#' &&
        ((line.length > 1 && line.at[1] == ' ') ||
         (dialect->fields > 1 && !memchr(record.at, dialect->delimiter, record.length))))
        return false;
    Text label = record_label(dialect, record);
    bool is_first = !memchr(record.at, dialect->delimiter, (size_t)(label.at - record.at));
    /* A lone Ctrl-Z or EOF ends some loggers' files. */
    return label.length && !text_equals(line, text_of("\x1A")) &&
           !text_equals(line, text_of("EOF")) &&
           !(dialect->starts_with_value && is_first && cell_is_total(label));
}

bool scanner_next_row(Scanner *scanner, const Dialect *dialect, Record *record) {
    while (scanner_next_record(scanner, dialect, record))
        if (record_is_row(dialect, record->text))
            return true;
    return false;
}

int64_t scanner_pass_rows(Scanner *scanner, const Dialect *dialect, int64_t bytes) {
    int64_t rows = 0;
    const char *end = scanner->at + CLAMP(bytes, 0, scanner->end - scanner->at);
    scanner->at = dialect->kernels->pass_rows(scanner->at, end, dialect->doubtful, &rows);
    scanner->line += rows;
    return rows;
}
