/* The parts of the HTML report: a page that the build makes from web/, and the data that it draws.
 */
#pragma once

#include "output/document.h"

/* Ends in a NUL. */
extern const unsigned char report_page[];

/* Adds what the page needs beyond the findings. web/types.d.ts describes it. */
bool report_add_plots(Document *document, const Subject *subject, Error *error);
