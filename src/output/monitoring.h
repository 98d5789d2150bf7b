/* What `fit` and a live `score` show. */
#pragma once

#include "engine/live.h"
#include "output/sink.h"

/* What a model has learned, in a few lines; "" if memory runs out, which the arena remembers. */
const char *output_model_summary(const SavedModel *saved, Arena *arena);

/* A live run's text: what comes before the rows, what each arrival adds, and what ends it. */
void output_live_opening(const Findings *findings, astray_format format, Buffer *text);
void output_live_rows(const Findings *findings, astray_format format, const Arrival *arrival,
                      Buffer *text);
void output_live_closing(const Findings *findings, astray_format format, int64_t raised,
                         Buffer *text);
