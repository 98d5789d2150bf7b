/* The outputs about whole batches. */
#pragma once

#include "output/json/document.h"

/* As CSV: its first line, the line of a batch that is in no fault, and the whole file. */
void output_batch_header(Buffer *text);
void output_batch_line(const Speaker *speaker, const BatchPlan *plan, const Batch *batch,
                       const BatchVerdict *verdict, Buffer *text);
bool output_batches(const Subject *subject, const Sink *sink, Error *error);

/* For the terminal, after the page's first line. */
void output_batch_summary(const Speaker *speaker, Buffer *text);
void output_batch_explanation(const Speaker *speaker, const BatchDetail *detail, Buffer *text);

/* The member "batches", or else any suggestion of a batch column. */
void document_add_batches(Document *document);
/* A batch and its verdict, as members of the open object. */
void document_put_batch(Document *document, int64_t index);
bool output_batch_explanation_json(const Subject *subject, const Sink *sink, Error *error);
