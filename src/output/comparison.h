/* The outputs of `compare`. */
#pragma once

#include "output/json/document.h"

/* NULL unless groups were compared. */
const char *difference_group(const Findings *findings, const Difference *difference);
/* "flow rose from 0.25 to 0.76 bar" */
const char *story_difference(const Speaker *speaker, const Difference *difference);

bool output_comparison(const Subject *subject, const Sink *sink, Error *error);
/* `plots` adds what the report draws. */
void document_add_comparison(Document *document, const Subject *subject, bool plots);
