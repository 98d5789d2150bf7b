#include "input/csv/survey.h"

#include <stdlib.h>

#include "base/number.h"
#include "base/text.h"
#include "input/csv/last_row.h"

struct Survey {
    Inference inference;
    RowEnds ends;
    Text *fields;
};

Survey *survey_new(Format *format) {
    Survey *survey = malloc(sizeof *survey);
    if (!survey)
        return NULL;
    survey->ends = NO_ROW_ENDS;
    bool ok = inference_init(&survey->inference, format);
    survey->fields = NEW(&survey->inference.arena, Text, format->schema.width);
    if (ok && survey->fields)
        return survey;
    survey_free(survey);
    return NULL;
}

void survey_free(Survey *survey) {
    if (survey)
        inference_free(&survey->inference);
    free(survey);
}

bool survey_add(Survey *survey, Record row, Error *error) {
    Inference *inference = &survey->inference;
    const Format *format = inference->format;
    int count = 0;
    if (!text_is_valid(row.text.at, row.text.length))
        return format->is_live || format_fail_encoding(format, row.line, error);
    if (!record_split(&format->dialect, row.text, survey->fields, &count))
        return true;
    Text cell = {0};
    for (int j = 0; j < format->schema.width; j++) {
        cell = cell_unwrap(survey->fields[j]);
        double value = 0;
        if (format->quotes_all_text && cell.at == survey->fields[j].at &&
            !format_is_missing(format, cell) && number_parse(cell.at, cell.length, '.', &value))
            tally_add_value(&inference->tallies[j], value);
        else if (!inference_add_text(inference, j, cell, row.line))
            return FAIL_MEMORY(error);
    }
    inference->rows++;
    row_ends_add(&survey->ends, cell);
    return true;
}

bool survey_finds_cut(Survey *survey, Text row) {
    const Dialect *dialect = &survey->inference.format->dialect;
    int count = 0;
    return record_split(dialect, row, survey->fields, &count) && count <= dialect->width &&
           last_row_is_cut(&survey->ends, survey->fields[count - 1], count < dialect->fields);
}

bool survey_finds_sums(Survey *survey, Text row, int64_t rows) {
    int count = 0;
    return record_split(&survey->inference.format->dialect, row, survey->fields, &count) &&
           last_row_is_sums(&survey->inference, survey->fields, rows);
}

bool survey_finish(Survey *survey, const Options *options, const Schema *like, Error *error) {
    return inference_finish(&survey->inference, options, like, error);
}
