/* The flag beside each reading of a long table that says whether to believe it. */
#pragma once

#include "table/schema.h"

typedef enum {
    QUALITY_WORDS,    /* Good, Bad, BadSensorFailure */
    QUALITY_OPC,      /* 192 is good, as in OPC Classic */
    QUALITY_OPC_UA,   /* a status code, whose top bit is set if it is bad */
    QUALITY_ZERO_BAD, /* as in a column of validity */
    QUALITY_ZERO_GOOD
} QualityScheme;

typedef struct {
    int column; /* or NONE */
    QualityScheme scheme;
} Quality;

enum { OPC_GOOD = 192 };

/* From a flag column's name, its commonest cell, and whether any cell is OPC_GOOD. */
QualityScheme quality_scheme(const Column *column, double commonest, bool has_opc_good);

bool quality_is_bad(Quality quality, const Schema *schema, double flag);
/* From one flag alone, as on a pipe. `has_opc_good` remembers whether one was OPC_GOOD. */
bool quality_text_is_bad(const Column *column, const char *text, bool *has_opc_good);
