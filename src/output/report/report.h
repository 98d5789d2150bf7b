/* The parts of the HTML report: a page that the build makes from web/, and the data that it draws.
 */
#pragma once

#include "engine/plots/plots.h"
#include "output/json/document.h"

/* Ends in a NUL. */
extern const unsigned char report_page[];

/* Each adds members to the page's JSON, in which rows count from 1. web/types.d.ts describes them.
 */
typedef bool ReportPart(Document *document, const Subject *subject, Error *error);

ReportPart report_add_words, report_add_histograms;
/* For a scan. */
ReportPart report_add_rule_plots, report_add_timeline, report_add_trends, report_add_events;
ReportPart report_add_batches;
/* For an explanation: `events`, with its own or none. */
ReportPart report_add_explained_event;

/* The readings around those events, and the charts of faults that last. */
bool report_add_windows(Document *document, const Subject *subject, const EventList *events,
                        Error *error);
void report_put_window(Document *document, const char *key, const Window *window);
ReportPart report_add_patterns;
