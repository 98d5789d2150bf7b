/* A zip file of XML parts, each read as a stream of events. */
#pragma once

#include "base/job.h"
#include "input/text_file.h"

typedef struct Package Package;

/* The file and the job outlive the package. */
bool package_open(const TextFile *file, const Job *job, Package **package, Error *error);
void package_close(Package *package);

bool package_has(Package *package, const char *part);

/* Tags come without their namespace prefix. `end` and `text` may be NULL. */
typedef struct {
    void *context;
    bool (*start)(void *context, const char *tag, const char **attributes, Error *error);
    bool (*end)(void *context, const char *tag, Error *error);
    bool (*text)(void *context, const char *text, size_t length, Error *error);
} XmlHandler;

/* Succeeds only if the part is whole, by its checksum, and unpacks to at most `most_mb`. */
bool package_parse(Package *package, const char *part, int most_mb, const XmlHandler *handler,
                   Error *error);

/* The value of the attribute with that name, whatever its prefix; "" if there is none. */
const char *xml_attribute(const char **attributes, const char *name);

#define FAIL_DAMAGED(error, name, cause)                                                           \
    FAIL(error, ASTRAY_BAD_INPUT, "%s: the workbook is damaged or cut off (%s)", name, cause)
