#include "api/api.h"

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
