#include "support/workbooks.h"

#include <stdlib.h>
#include <string.h>
#include <zip.h>

#include "base/arena.h"

#define RELATION(id, type, target)                                                                 \
    "<Relationship Id='" id "' Type='relationships/" type "' Target='" target "'/>"

static void add_part(zip_t *zip, const char *name, const char *tag, const char *inside, bool packed,
                     Arena *arena) {
    const char *xml = arena_format(arena, "<%s>%s</%s>", tag, inside ? inside : "", tag);
    zip_int64_t index = zip_file_add(zip, name, zip_source_buffer(zip, xml, strlen(xml), 0), 0);
    if (index < 0)
        abort();
    zip_set_file_compression(zip, (zip_uint64_t)index, packed ? ZIP_CM_DEFLATE : ZIP_CM_STORE, 0);
}

Buffer test_workbook(const TestWorkbook *workbook) {
    const struct {
        const char *name, *tag, *inside;
    } parts[] = {
        {"_rels/.rels", "Relationships", RELATION("r1", "officeDocument", "xl/workbook.xml")},
        {"xl/_rels/workbook.xml.rels", "Relationships",
         RELATION("r1", "worksheet", "./one.xml") RELATION("r2", "worksheet", "/xl/two.xml")
             RELATION("r3", "styles", "../xl/styles.xml")
                 RELATION("r4", "sharedStrings", "text.xml")},
        {"xl/workbook.xml", "workbook",
         workbook->book ? workbook->book : "<sheet name='Log' r:id='r1'/>"},
        {"xl/styles.xml", "styleSheet", workbook->styles},
        {"xl/text.xml", "sst", workbook->strings},
        {"xl/one.xml", "sheetData", workbook->sheets[0]},
        {"xl/two.xml", "sheetData", workbook->sheets[1]}};
    Arena arena = {0};
    zip_source_t *memory = zip_source_buffer_create(NULL, 0, 0, NULL);
    zip_source_keep(memory);
    zip_t *zip = zip_open_from_source(memory, ZIP_TRUNCATE, NULL);
    for (int i = 0; i < COUNT_OF(parts); i++)
        add_part(zip, parts[i].name, parts[i].tag, parts[i].inside, workbook->packed, &arena);
    zip_stat_t status;
    if (zip_close(zip) != 0 || zip_source_stat(memory, &status) != 0 ||
        zip_source_open(memory) != 0)
        abort();
    Buffer bytes = {0};
    zip_source_read(memory, buffer_extend(&bytes, status.size), status.size);
    zip_source_close(memory);
    zip_source_free(memory);
    arena_free(&arena);
    return bytes;
}
