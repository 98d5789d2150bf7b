/* Any bytes in a file, which may be packed or a long table, are a table or an error. */
#include <stdio.h>

#include "input/input.h"
#include "support/csv_text.h"
#include "support/testing.h"
#include "table/pass.h"

static bool pass_over(void *context, int worker, Block *block, Error *error) {
    (void)context, (void)worker, (void)block, (void)error;
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    TextFile file = csv_text_file(data, size);
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", file.descriptor);
    Options options = options_default();
    Job job = test_job(1);
    Source *source = NULL;
    Error error;
    if (input_open_files((const char *[]){path}, 1, &options, NULL, &job, &source, &error)) {
        pass_run(&job, (View){source, NULL}, &(Pass){.stage = "", .visit = pass_over}, &error);
        source->close(source);
    }
    text_file_close(&file);
    return 0;
}
