#include "api/api.h"

#include "base/cores.h"
#include "base/text.h"

const char *astray_version(void) {
    return ASTRAY_VERSION;
}

astray_status api_conclude(bool ok, Error *error) {
    if (ok)
        return ASTRAY_OK;
    text_make_printable(error->message);
    return error->status;
}

FileIdentity *api_identify_inputs(const astray_input *input, Arena *arena) {
    FileIdentity *inputs = NEW(arena, FileIdentity, input->path_count);
    for (int i = 0; inputs && i < input->path_count; i++)
        inputs[i] = input_identity(input->paths[i]);
    return inputs;
}

Job api_job(const Options *options) {
    return (Job){.threads = options->threads ? options->threads : cores_available(),
                 .memory = options->memory,
                 .isa = isa_detect(),
                 .progress = options->progress,
                 .progress_user = options->progress_user};
}

TextList api_printable(TextList texts, Arena *arena) {
    TextList copies = {NEW(arena, const char *, texts.count), 0};
    for (; copies.items && copies.count < texts.count; copies.count++)
        copies.items[copies.count] = text_printable(arena, texts.items[copies.count]);
    return copies;
}

const char *api_item(TextList texts, int index) {
    return index >= 0 && index < texts.count ? texts.items[index] : NULL;
}
