#include "api/api.h"

#include "base/text.h"
#include "system/cores.h"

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

/* The caller needs some of a container's memory too. */
static size_t memory_for(const Options *options) {
    enum { LEAST = 16 << 20 };
    if (options_get(options, "memory"))
        return options->memory;
    size_t half = (size_t)memory_available() / 2;
    return MIN(options->memory, MAX(half, LEAST));
}

Job api_job(const Options *options) {
    return (Job){.threads = options->threads ? options->threads : cores_available(),
                 .memory = memory_for(options),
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
