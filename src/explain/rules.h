/* The conditions under which a fault, or another outcome, happens. */
#pragma once

#include "base/common.h"

enum { MOST_CONDITIONS = 3 };

typedef enum { OP_ABOVE, OP_AT_MOST, OP_IS, OP_IS_NOT } RuleOp;

typedef struct {
    int column; /* NONE for the operating mode */
    RuleOp op;
    double value;
    const char *label; /* the category or mode, or NULL if `value` is the number to show */
} Condition;

typedef enum { RULE_FOR_FAULT, RULE_FOR_OUTLIERS, RULE_FOR_TARGET } RuleSubject;

/* The rates are measured on stretches of rows that the rule was not learned from. */
typedef struct {
    RuleSubject subject;
    int fault; /* for RULE_FOR_FAULT */
    Condition conditions[MOST_CONDITIONS];
    int condition_count;
    double precision, recall, base_rate;
    double otherwise; /* the rate among rows that do not meet the conditions */
} Rule;
