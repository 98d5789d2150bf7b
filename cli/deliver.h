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
bool is_standard_output(const char *path);
int status_for_findings(const astray_options *options, bool found);

/* Each returns an exit status, having reported any failure. */
int check_paths(const Request *request, const char *const *outputs, int count);
int delivery_plan(const Request *request, Delivery *delivery);
int deliver(const Delivery *delivery, const astray_result *result);
/* This one also saves --state, and heeds --fail-on-outliers. */
int deliver_and_free(const Request *request, const Delivery *delivery, astray_result *result);
