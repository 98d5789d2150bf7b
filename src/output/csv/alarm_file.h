/* A list of alarms that runs add to, in place. Several may do so at once, and `tail -f` can follow.
 */
#pragma once

#include "engine/findings.h"
#include "system/output_file.h"

typedef struct {
    OutputFile output;
    Buffer earlier;    /* its text, when it was opened */
    Dictionary *lines; /* those of that text, without their rows' numbers */
} AlarmFile;

/* Fill in `output.destination` first. A file that is no list of alarms is emptied, and so is any
 * with `afresh`. Close it even after a failure. */
bool alarm_file_open(AlarmFile *file, bool afresh, Error *error);
void alarm_file_close(AlarmFile *file);

/* Whether it has alarms that scoring this table again could not bring back. */
bool alarm_file_has_history(const AlarmFile *file, const Findings *findings, DateOrder order);

/* Leaves out those that it had already. The rest are on the disk when this returns. */
bool alarm_file_add(AlarmFile *file, const Findings *findings, const Alarm *alarms, int64_t count,
                    Error *error);
