/* The outputs that were asked for: checked before the work, and written after it. */
#pragma once

#include "commands.h"

enum { MOST_OUTPUTS = 8 };

typedef struct {
    const char *paths[MOST_OUTPUTS];
    astray_format formats[MOST_OUTPUTS];
    int count;
    bool has_summary;
} Delivery;

bool flag_is_set(const astray_options *options, const char *name);

/* Each returns an exit status, having reported any failure. */
int delivery_plan(const Request *request, Delivery *delivery);
int deliver(const Delivery *delivery, const astray_result *result);
