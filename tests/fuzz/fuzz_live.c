/* Any bytes on a monitor's pipe, as rows, JSON lines or single readings, give verdicts or an error.
 */
#include <stdlib.h>

#include "fuzz/support/scoring.h"

static int discard(void *user, const char *bytes, size_t size) {
    (void)user, (void)bytes, (void)size;
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    astray_listener listener = {.format = ASTRAY_ALL_ROWS, .writer = discard, .alarms = discard};
    astray_error error = {0};
    if (astray_watch(released_model(), scratch_file(data, size), NULL, &listener, NULL, &error) &&
        !*error.message)
        abort();
    return 0;
}
