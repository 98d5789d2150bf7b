#include "table/time_survey.h"

#include <math.h>

#include "table/time_pieces.h"

static void note_zone(TimeSurvey *survey, const TimePieces *parts) {
    if (parts->zoned && !survey->zoned) {
        survey->zoned = true;
        survey->utc_offset = parts->zone;
    }
}

void time_survey_add(TimeSurvey *survey, const char *text, size_t length) {
    TimePieces parts;
    if (time_take_lone_clock(text, length, &parts)) {
        survey->clocks++;
        note_zone(survey, &parts);
    }
    if (!time_take_apart(text, length, &parts))
        return;
    note_zone(survey, &parts);
    survey->with_clock += parts.has_clock;
    survey->month_first_style += parts.separator == '/' && parts.twelve_hour;
    for (DateOrder order = DATES_DMY; order <= DATES_YMD; order++) {
        int days = 0;
        if (!time_settle_date(&parts, order, &days))
            continue;
        OrderEvidence *evidence = &survey->by_order[order];
        if (evidence->dates++)
            evidence->travel += fabs(days - evidence->last);
        else
            evidence->first = days;
        evidence->last = days;
    }
    survey->named_months += time_has_month_name(&parts);
}

static DateOrder likeliest_order(const TimeSurvey *survey) {
    DateOrder best = survey->month_first_style ? DATES_MDY : DATES_DMY;
    for (DateOrder order = DATES_DMY; order <= DATES_YMD; order++) {
        int64_t more = survey->by_order[order].dates - survey->by_order[best].dates;
        if (more > 0 ||
            (more == 0 && survey->by_order[order].travel < survey->by_order[best].travel))
            best = order;
    }
    return best;
}

static bool reads_alike(const OrderEvidence *a, const OrderEvidence *b) {
    return a->dates == b->dates && a->first == b->first && a->travel == b->travel;
}

TimeStyle time_survey_style(const TimeSurvey *survey, DateOrder order) {
    TimeStyle style = {.order = order == DATES_AUTO ? likeliest_order(survey) : order,
                       .zoned = survey->zoned,
                       .utc_offset = survey->utc_offset};
    int64_t dates = survey->by_order[style.order].dates;
    style.count = MAX(dates, survey->clocks);
    if (survey->clocks > dates) {
        style.shape = TIMES_CLOCK;
    } else if (dates) {
        style.shape = survey->with_clock ? TIMES_DATE_AND_CLOCK : TIMES_DATE;
    }
    for (DateOrder other = DATES_DMY; style.shape >= TIMES_DATE && other <= DATES_YMD; other++) {
        if (reads_alike(&survey->by_order[other], &survey->by_order[style.order]))
            continue;
        style.order_matters = true;
        /* Nobody doubts 05-Jan-26, although it could be a day in 2005. */
        style.guessed |=
            order == DATES_AUTO && survey->by_order[other].dates == dates && !survey->named_months;
    }
    return style;
}
