/* From a result to typed frames. */
#include "api/api.h"

#include <stdlib.h>

#include "output/tables/catalogue.h"

typedef struct {
    astray_frame frame;
    Arena arena;
} OwnedFrame;

const char *astray_frame_name(const astray_result *result, int index) {
    return output_frame_name(&result->subject, index);
}

astray_status astray_frame_new(const astray_result *result, const char *name, astray_frame **frame,
                               astray_error *error) {
    OwnedFrame *owned = calloc(1, sizeof *owned);
    bool ok = (owned || FAIL_MEMORY(error)) && api_require_findings(&result->subject, error) &&
              output_frame(&result->subject, name, &owned->frame, &owned->arena, error);
    if (!ok)
        astray_frame_free((astray_frame *)owned);
    *frame = ok ? &owned->frame : NULL;
    return api_conclude(ok, error);
}

void astray_frame_free(astray_frame *frame) {
    if (frame)
        arena_free(&((OwnedFrame *)frame)->arena);
    free(frame);
}
