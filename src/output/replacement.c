#include "output/replacement.h"

#include <string.h>

#include "base/ascii.h"
#include "base/text.h"
#include "system/file.h"
#include "system/libc.h"

enum { OPENING_BYTES = 1024 };

static const struct {
    const char *name, *format;
    const char *opening; /* a shell pattern for the first bytes, in every release */
} kinds[] = {
    [OUTPUT_SUMMARY] = {"summary", "text", "*: * row*, * column*"},
    [OUTPUT_JSON] = {"file of findings", "JSON", "{\n  \"format\": *\"version\": *\"options\": *"},
    [OUTPUT_ROWS] = {"list of rows", "CSV", "row,time,score,d2,*"},
    [OUTPUT_EVENTS] = {"list of events", "CSV", "event,first_row,last_row,*"},
    [OUTPUT_ALARMS] = {"list of alarms", "CSV", ""}, /* see is_alarm_list */
    [OUTPUT_TABLE] = {"cleaned table", "CSV", NULL}, /* it looks just like the user's own logs */
    [OUTPUT_BATCHES] = {"list of batches", "CSV", "batch,first_row,last_row,score,*"},
    [OUTPUT_REPORT] = {"report", "HTML", "<!doctype html>*<title>astray report</title>*"},
    [OUTPUT_MODEL] = {"model", "JSON", "{\n  \"type\": \"astray model\"*"}};

/* Endings that tell other programs what a file holds. Any other, such as .txt, promises nothing. */
static const struct {
    const char *ending, *format;
} endings[] = {{".csv", "CSV"},      {".json", "JSON"},     {".html", "HTML"},
               {".htm", "HTML"},     {".tsv", "TSV"},       {".parquet", "Parquet"},
               {".pq", "Parquet"},   {".arrow", "Arrow"},   {".feather", "Arrow"},
               {".xlsx", "Excel"},   {".xls", "Excel"},     {".ods", "OpenDocument"},
               {".docx", "Word"},    {".pdf", "PDF"},       {".png", "PNG"},
               {".svg", "SVG"},      {".xml", "XML"},       {".jsonl", "JSON Lines"},
               {".gz", "gzip"},      {".zst", "zstd"},      {".zip", "zip"},
               {".xz", "xz"},        {".bz2", "bzip2"},     {".jmp", "JMP"},
               {".pkl", "a pickle"}, {".rds", "R's format"}};

bool replacement_check_ending(const char *label, const char *what, const char *format,
                              Error *error) {
    const char *ending = strrchr(label, '.');
    for (int i = 0; ending && i < COUNT_OF(endings); i++)
        if (ascii_alike(ending, endings[i].ending) && strcmp(endings[i].format, format) != 0)
            return FAIL(error, ASTRAY_BAD_USAGE,
                        "%s: a %s is written as %s, not as %s; give it another name, or add "
                        "--force",
                        label, what, format, endings[i].format);
    return true;
}

bool is_alarm_list(const char *text) {
    const char *letters = "rowtimechangekindcolumnvalueexpected";
    for (; *letters && *text && *text != '\n'; text++)
        if (*text >= '0' && *text <= 'z' && *text != ';' && *text != *letters++)
            return false;
    return !*letters;
}

static bool is_earlier_output(const Destination *destination, OutputKind kind) {
    char opening[OPENING_BYTES + 1] = "";
    int descriptor = NONE;
    Error unread;
    if (!file_open(destination->path, &descriptor, &unread))
        return false;
    bool read = file_read_at(descriptor, destination->label, 0, opening,
                             (size_t)MIN(destination->size, OPENING_BYTES), &unread);
    file_close(descriptor);
    return read && (kind == OUTPUT_ALARMS ? is_alarm_list(opening)
                                          : glob_matches(opening, kinds[kind].opening));
}

bool replacement_check(const Destination *destination, OutputKind kind, Error *error) {
    if (destination->kind != DESTINATION_FILE)
        return true;
    bool has_content = destination->exists && destination->size > 0;
    if (has_content && !kinds[kind].opening)
        return FAIL(error, ASTRAY_BAD_USAGE,
                    "%s exists, and a %s cannot be told from your own data, so it is left as it "
                    "is; name another file, or add --force to replace it",
                    destination->label, kinds[kind].name);
    if (has_content && !is_earlier_output(destination, kind))
        return FAIL(error, ASTRAY_BAD_USAGE,
                    "%s exists and is not an earlier %s, so it is left as it is; name another "
                    "file, or add --force to replace it",
                    destination->label, kinds[kind].name);
    return replacement_check_ending(destination->label, kinds[kind].name, kinds[kind].format,
                                    error);
}
