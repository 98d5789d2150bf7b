#include "support/judged.h"

Judged judge_table(TestTable *table, const Options *options) {
    Job job = test_job(2);
    Block *all = &table->all;
    Judged judged = {table, .scores = NEW(&table->arena, RowScore, all->count)};
    Profile *profiles = NULL;
    assert_ok(profile_columns(&job, &table->source.schema, NULL, options->sequence, all, &profiles,
                              &table->arena, &error));
    Training training = {.view = {&table->source, NULL},
                         .sample = all,
                         .profiles = profiles,
                         .in_order = options->sequence};
    assert_ok(model_fit(&job, options, &training, &judged.model, &error));
    judged.scorer = scorer_new(judged.model, job.isa);
    for (int first = 0; first < all->count; first += block_rows_for(all->width)) {
        Block part = *all;
        part.cells += first;
        part.row += first;
        part.count = MIN(block_rows_for(all->width), all->count - first);
        scorer_score(judged.scorer, &part, judged.scores + first);
    }
    Spool scores = spool_make(sizeof(RowScore), job.memory);
    bitmap_init(&judged.outliers, all->count, &table->arena);
    assert_ok(spool_append(&scores, judged.scores, all->count, &error) &&
              model_judge(judged.model, &scores, &judged.limit, &judged.outliers, &error));
    spool_free(&scores);
    return judged;
}

void judged_free(Judged *judged) {
    scorer_free(judged->scorer);
    model_free(judged->model);
    judged->table->source.close(&judged->table->source);
}

int judged_count(const Judged *judged, int first, int end) {
    int count = 0;
    for (int row = first; row < end; row++)
        count += bitmap_has(&judged->outliers, row);
    return count;
}

Blame judged_blame(const Judged *judged, int row) {
    Blame blame;
    scorer_blame(judged->scorer, &judged->table->all, row, judged->scores[row], &judged->limit,
                 &blame);
    return blame;
}

TestTable *correlated_table(Random *random, int rows, int width, double memory) {
    enum { CAUSES = 3 };
    TestTable *table = test_table(rows, width);
    double *loadings = NEW(&table->arena, double, CAUSES *width), causes[CAUSES] = {0};
    for (int k = 0; k < CAUSES * width; k++)
        loadings[k] = random_normal(random) / sqrt(CAUSES);
    for (int i = 0; i < rows; i++) {
        for (int k = 0; k < CAUSES; k++)
            causes[k] = memory * causes[k] + sqrt(1 - memory * memory) * random_normal(random);
        for (int j = 0; j < width; j++) {
            test_column(table, j)[i] = 0.1 * random_normal(random);
            for (int k = 0; k < CAUSES; k++)
                test_column(table, j)[i] += loadings[j * CAUSES + k] * causes[k];
        }
    }
    return table;
}
