/* astray: finds the readings and rows of a sensor table that do not belong. */
#ifndef ASTRAY_ASTRAY_H
#define ASTRAY_ASTRAY_H

typedef enum {
    ASTRAY_OK,
    ASTRAY_BAD_INPUT, /* the data cannot be read or analysed */
    ASTRAY_BAD_USAGE, /* an option or argument is wrong */
    ASTRAY_IO_FAILURE,
    ASTRAY_NO_MEMORY,
    ASTRAY_CANCELLED
} astray_status;

/* Owned by the caller; filled in when a call fails. */
typedef struct {
    astray_status status;
    char message[1024];
} astray_error;

/* Called on the caller's thread with the share of `stage` that is done. Non-zero cancels. */
typedef int (*astray_progress)(void *user, const char *stage, double done);

#endif
