#include "input/csv/rule.h"

#include <math.h>

#include "table/time_text.h"

bool rule_read_number(const CellRule *rule, Text cell, double *value) {
    Text number, unit;
    if (rule->unit && cell_split_unit(cell, &number, &unit) &&
        text_equals(unit, text_of(rule->unit)))
        cell = number;
    return cell_number(cell, rule->number, value);
}

bool rule_read_time(const CellRule *rule, Text cell, Text clock, int utc_offset, double *seconds) {
    if (rule->time == TIME_CLOCK)
        return time_parse_clock(cell.at, cell.length, utc_offset, seconds);
    if (!time_parse(cell.at, cell.length, rule->order, utc_offset, seconds) &&
        !(rule->order_guessed && time_parse(cell.at, cell.length, DATES_AUTO, utc_offset, seconds)))
        return false;
    double of_day = 0;
    if (rule->clock_column != NONE &&
        !time_parse_clock(clock.at, clock.length, utc_offset, &of_day))
        return false;
    *seconds += of_day;
    return true;
}

double rule_count_seconds(const CellRule *rule, double count, int utc_offset) {
    double seconds = (count - rule->at_1970) / rule->per_second;
    /* Days are on the local clock, and their fractions seldom give whole seconds exactly. */
    return rule->per_second < 1 ? round(seconds * 1e3) / 1e3 : seconds + utc_offset;
}
