#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

#include "system/libc.h"

void error_set(Error *error, astray_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = status;
}

void error_set_system(Error *error, const char *action, const char *path) {
    char buffer[128];
    const char *cause = errno_text(errno, buffer, sizeof buffer);
    error_set(error, ASTRAY_IO_FAILURE, "%s: cannot %s: %s", path, action, cause);
}
