/* The JSON document of a table's findings, part by part. docs/output.md describes it. */
#pragma once

#include "base/json.h"
#include "output/event_list.h"
#include "output/output.h"
#include "output/phrases.h"

/* Figures and words that the frames share with the JSON. */
enum { ESTIMATE_DIGITS = 9 };
#define MODE_COLUMN "(mode)"
const char *health_kind_name(HealthKind kind);
const char *direction_name(Direction direction);
const char *fault_kind_name(FaultKind kind);
const char *driver_shape_name(DriverShape shape);
const char *rule_op_name(RuleOp op);
const char *rule_subject_name(RuleSubject subject);

typedef struct {
    Json json;
    Speaker speaker;
    Arena arena;
} Document;

/* Opens the top object, and says what made it. */
void document_begin(Document *document, const Subject *subject);
/* Frees the document, having written it if `ok`. */
bool document_end(Document *document, bool ok, const Sink *sink, Error *error);

/* A column's name; null for NONE. */
void document_put_column(Document *document, const char *key, int column);
void document_put_columns(Document *document, const char *key, const int *columns, int count);
/* A cell as its column holds it: a number, or a time or category as text. */
void document_put_cell(Document *document, const char *key, int column, double value);
/* A cell of the time column, if there is one. */
void document_put_time(Document *document, const char *key, double time);
/* A place in a list, counted from 1; null for NONE. */
void document_put_place(Document *document, const char *key, int64_t index);
/* first_row, last_row, start and end. */
void document_put_stretch(Document *document, int64_t first, int64_t last, double start,
                          double end);
/* A figure that was estimated, without the digits that mean nothing. */
void document_put_estimate(Document *document, const char *key, double value);
void document_put_levels(Document *document, const char *key, const LevelCounts *levels);
void document_put_condition(Document *document, const Condition *condition);
/* A row's place, score and suspects, as members of the open object. */
void document_put_row(Document *document, const Outlier *row);
/* Likewise for an event. */
void document_put_event(Document *document, const ListedEvent *listed);

/* How the table was read, its columns and their health. */
void document_add_table(Document *document);
/* The model, and all that it found but the events. */
void document_add_scan(Document *document);
/* The target's drivers, and how --join went. */
void document_add_drivers(Document *document);
/* As members of the fault's open object. */
void document_add_early_signs(Document *document, int fault);
/* lag_rows and lag_seconds. */
void document_put_lag(Document *document, int lag);
/* The table and the scan, as far as the subject has them, after its name and size. */
void document_add_findings(Document *document, const Subject *subject);
bool document_add_events(Document *document, Error *error);
