/* The report's charts of rules and of columns. */
#include "output/report/report.h"

#include <math.h>

#include "explain/rule_plot.h"
#include "output/report/series.h"

static void put_condition_plot(Json *json, const ConditionPlot *plot) {
    json_open_object(json, NULL);
    json_put_number(json, "width", plot->width);
    json_open_array(json, "bars");
    for (const Bar *bar = plot->bars; bar < plot->bars + plot->count; bar++) {
        json_open_object(json, NULL);
        if (bar->label)
            json_put_text(json, "value", bar->label);
        else
            json_put_number(json, "value", bar->value);
        json_put_count(json, "rows", llround(bar->rows));
        json_put_number(json, "rate", bar->rate);
        json_put_flag(json, "inside", bar->inside);
        json_close(json);
    }
    json_close(json);
    json_close(json);
}

bool report_add_rule_plots(Document *document, const Subject *subject, Error *error) {
    (void)error;
    Json *json = &document->json;
    const Findings *findings = subject->findings;
    json_open_array(json, "rule_plots");
    for (const Rule *rule = findings->rules; rule < findings->rules + findings->rule_count;
         rule++) {
        json_open_array(json, NULL);
        for (int k = 0; k < rule->condition_count; k++)
            put_condition_plot(json, &rule->plot->conditions[k]);
        json_close(json);
    }
    json_close(json);
    return true;
}

/* All of them, where the findings have only the first few hundred. */
static void put_groups(Json *json, const ColumnScreen *column) {
    Buffer series = {0};
    for (int i = 0; column->groups && !isnan(column->min) && i <= column->cut_count; i++) {
        const Group *group = &column->groups[i];
        series_add(&series, group->min, EXACT);
        series_add(&series, group->max, EXACT);
        series_add(&series, (double)group->count, MOST_DIGITS);
        series_add(&series, group->outlying, MOST_DIGITS);
    }
    series_finish(json, "groups", &series);
}

static void put_histogram(Json *json, const ColumnScreen *column) {
    const Histogram *histogram = &column->histogram;
    json_open_object(json, NULL);
    json_put_number(json, "low", histogram->low);
    json_put_number(json, "width", histogram->width);
    PUT_SERIES(json, "counts", histogram->bin_count, histogram->counts[i], MOST_DIGITS);
    json_put_count(json, "below", histogram->below);
    json_put_count(json, "above", histogram->above);
    json_put_flag(json, "estimated", histogram->estimated);
    put_groups(json, column);
    json_close(json);
}

bool report_add_histograms(Document *document, const Subject *subject, Error *error) {
    (void)error;
    json_open_array(&document->json, "histograms");
    for (int j = 0; j < document->speaker.schema->width; j++)
        put_histogram(&document->json, &subject->findings->screen.columns[j]);
    json_close(&document->json);
    return true;
}
