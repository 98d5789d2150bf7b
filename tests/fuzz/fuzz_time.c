/* Any text is a time or is not; and a time, written out, reads back as itself. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "table/time_survey.h"
#include "table/time_text.h"

static void check_round_trip(double seconds) {
    char text[TIME_TEXT_SIZE];
    double again = NAN;
    time_format(seconds, text);
    if (strchr(text, ':') &&
        (!time_parse(text, strlen(text), DATES_AUTO, 0, &again) || fabs(again - seconds) > 1e-4))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *text = (const char *)data;
    TimeSurvey survey = {0};
    time_survey_add(&survey, text, size);
    double seconds = NAN;
    if (time_parse_clock(text, size, 0, &seconds) != (survey.clocks == 1))
        abort();
    for (DateOrder order = DATES_AUTO; order <= DATES_YMD; order++) {
        bool parsed = time_parse(text, size, order, 3600, &seconds);
        /* The survey never takes the shortcut for ISO times, so this compares the two ways. */
        if (order != DATES_AUTO && parsed != (survey.by_order[order].dates == 1))
            abort();
        if (parsed)
            check_round_trip(seconds);
    }
    return 0;
}
