#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "support/inputs.h"
#include "support/testing.h"
#include "support/workbooks.h"

#define TEXT(text) "<c t='inlineStr'><is><t>" text "</t></is></c>"
#define NUMBER(value) "<c><v>" #value "</v></c>"
#define STYLED(style, value) "<c s='" #style "'><v>" #value "</v></c>"
#define ROW(cells) "<row>" cells "</row>"
#define TABLE(name) ROW(TEXT(name) TEXT("y")) ROW(NUMBER(1) NUMBER(2)) ROW(NUMBER(3) NUMBER(4))

static const char STYLES[] = "<numFmts><numFmt numFmtId='164' formatCode='dd/mm/yyyy\\ hh:mm'/>"
                             "<numFmt numFmtId='165' formatCode='[Red]0.0 \"days\"\\h'/>"
                             "<numFmt numFmtId='166' formatCode='[HH]:MM:SS'/></numFmts>"
                             "<cellStyleXfs><xf numFmtId='14'/></cellStyleXfs>"
                             "<cellXfs><xf numFmtId='0'/><xf numFmtId='164'/><xf numFmtId='165'/>"
                             "<xf numFmtId='14'/><xf numFmtId='21'/><xf numFmtId='166'/>"
                             "<xf numFmtId='47'/></cellXfs>";

static const char *read_bytes(const Buffer *bytes, size_t size, const char *sheet) {
    const char *path = input_file("book.xlsx", bytes->data, size);
    Options options = options_default();
    options.sheet = sheet;
    return input_dump_files(&path, 1, &options);
}

static const char *read_sheet(TestWorkbook workbook, const char *sheet) {
    Buffer bytes = test_workbook(&workbook);
    const char *text = read_bytes(&bytes, bytes.size, sheet);
    buffer_free(&bytes);
    return text;
}

static const char *read_rows(const char *rows) {
    return read_sheet((TestWorkbook){.styles = STYLES, .sheets = {rows}}, NULL);
}

TEST(cells_of_every_type) {
    TestWorkbook workbook = {
        .strings = "<si><r><t>oil; </t></r><r><t>\"hot\"</t></r><rPh><t>x</t></rPh></si>",
        .sheets = {ROW("<c t='s'><v>0</v></c>" TEXT("a,\nb") "<c t='str'><f>A1</f><v>c</v></c>")
                       ROW(NUMBER(1.5E-3) "<c t='e'><v>#DIV/0!</v></c>" TEXT("RUN"))
                           ROW("<x:c><x:f>1+1</x:f><x:v>2</x:v></x:c>" NUMBER(7) TEXT("IDLE"))}};
    assert_string_equal(read_sheet(workbook, NULL), "oil; \"hot\",a, b,c\n0.0015,,RUN\n2,7,IDLE\n");
}

TEST(booleans_read_as_in_a_saved_csv) {
    const char *path = input_text_file("twin.csv", "x,on\n1,TRUE\n2,FALSE\n");
    assert_string_equal(read_rows(ROW(TEXT("x") TEXT("on")) ROW(NUMBER(1) "<c t='b'><v>1</v></c>")
                                      ROW(NUMBER(2) "<c t='b'><v>0</v></c>")),
                        input_dump_files(&path, 1, NULL));
}

TEST(sparse_cells_keep_their_columns) {
    assert_string_equal(
        read_rows(ROW(TEXT("Line 3 report")) "<row r='3'>" TEXT("a") TEXT("b")
                      TEXT("c") "</row>" ROW(NUMBER(1) NUMBER(2) NUMBER(3))
                          ROW("<c r='C5'><v>4</v></c><c r='Z5' s='1'/>") "<row r='9'>" NUMBER(
                              5) "</row>" ROW(NUMBER(6) NUMBER(7) NUMBER(8))),
        "a,b,c\n1,2,3\n,,4\n5,,\n6,7,8\n");
}

TEST(formats_make_dates) {
    const char *rows = ROW(TEXT("t") TEXT("x")) ROW(STYLED(1, 46027.1319467593) STYLED(2, 46027));
    assert_string_equal(read_rows(rows), "t,x\n2026-01-05 03:10:00.2,46027\n");
    TestWorkbook mac = {"<workbookPr date1904='1'/><sheet name='A' r:id='r1'/>", STYLES,
                        .sheets = {rows}};
    assert_contains(read_sheet(mac, NULL), "2030-01-06 03:10:00.2,");
    assert_contains(read_rows(ROW(TEXT("day") TEXT("clock") TEXT("x"))
                                  ROW(STYLED(3, 46027) STYLED(4, 0.75) NUMBER(1))),
                    "\n2026-01-05 18:00:00,");
}

TEST(a_decimal_comma_applies_to_text_alone) {
    Buffer bytes = test_workbook(
        &(TestWorkbook){.sheets = {ROW(TEXT("x") TEXT("y")) ROW(NUMBER(1.234) TEXT("2,5"))}});
    const char *path = input_file("book.xlsx", bytes.data, bytes.size);
    Options options = options_default();
    options.decimal = ',';
    assert_string_equal(input_dump_files(&path, 1, &options), "x,y\n1.234,2.5\n");
    buffer_free(&bytes);
}

TEST(sheets_by_name_or_number) {
    TestWorkbook workbook = {
        "<sheet name='Old' state='hidden' r:id='r1'/><sheet name='1' r:id='r2'/>",
        .sheets = {TABLE("old"), TABLE("new")}};
    assert_contains(read_sheet(workbook, NULL), "new,y");
    assert_contains(read_sheet(workbook, "old"), "old,y");
    assert_contains(read_sheet(workbook, "2"), "new,y");
    assert_contains(read_sheet(workbook, "1"), "new,y");
    assert_contains(read_sheet(workbook, "3"), "no sheet '3'; it has 'Old', '1'");
    workbook.book = "<sheet name='Cover' r:id='r1'/><sheet name='Log' r:id='r2'/>";
    workbook.sheets[0] = "";
    assert_contains(read_sheet(workbook, NULL), "new,y");
    assert_contains(read_sheet(workbook, "Cover"), "no cells");
}

TEST(damage_is_an_error_and_never_other_data) {
    Buffer bytes = test_workbook(&(TestWorkbook){.sheets = {TABLE("x")}});
    for (size_t at = 4; at < bytes.size; at += 3) {
        assert_contains(read_bytes(&bytes, at, NULL), "damaged or cut off");
        ((char *)bytes.data)[at] ^= 1;
        const char *read = read_bytes(&bytes, bytes.size, NULL);
        assert_true(strcmp(read, "x,y\n1,2\n3,4\n") == 0 || strncmp(read, "error", 5) == 0);
        ((char *)bytes.data)[at] ^= 1;
    }
    buffer_free(&bytes);
    assert_contains(read_rows(ROW("<c t='s'><v>9</v></c>")), "damaged");
    assert_contains(read_rows(ROW("<c r='B1'/><c r='A1'/>")), "damaged");
    assert_contains(read_rows("<row r='2'/><row r='2'/>"), "damaged");
}

TEST(a_vast_workbook_is_refused) {
    assert_contains(read_rows("<row r='1000000'><c r='XFD1000000'><v>1</v></c></row>"), "limit");
    Arena arena = {0};
    size_t size = 5 << 20;
    char *spaces = memset(NEW(&arena, char, size + 1), ' ', size);
    assert_contains(read_sheet((TestWorkbook){.book = spaces}, NULL), "unpacks to 5 MB");
    assert_contains(read_rows(arena_format(&arena, "<row r='%s'/>", spaces)), "has no end");
    arena_free(&arena);
}

TEST(numbers_typed_as_text_are_read_as_in_csv) {
    assert_string_equal(read_rows(ROW(TEXT("x") TEXT("y")) ROW(NUMBER(1.234) TEXT("2,500")) ROW(
                            TEXT("48,2") TEXT("1,250")) ROW(NUMBER(1.234E-2) NUMBER(1.5))),
                        "x,y\n1.234,2.5\n48.2,1.25\n0.01234,1.5\n");
    assert_contains(read_rows(ROW(TEXT("x") TEXT("y")) ROW(NUMBER(1.5) TEXT("2,500"))),
                    "--decimal");
}

TEST(durations_are_seconds) {
    assert_string_equal(
        read_rows(ROW(TEXT("run") TEXT("cycle")) ROW(STYLED(5, 1.5) STYLED(6, 0.00125))
                      ROW(STYLED(5, 0.25) STYLED(6, 0.001)) ROW(STYLED(5, 0) STYLED(6, 0.00125))
                          ROW(STYLED(5, 0) STYLED(6, 0.001)) ROW(STYLED(5, 0) STYLED(6, 0.01))),
        "run,cycle\n129600,108\n21600,86.4\n0,108\n0,86.4\n0,864\n");
    /* Excel gives this format to any time that has a fraction of a second. */
    assert_contains(read_rows(ROW(TEXT("t") TEXT("x")) ROW(STYLED(6, 46027.1319467593) NUMBER(1))),
                    "2026-01-05 03:10:00.2,");
}

TEST(a_merged_cell_holds_its_value_in_every_row) {
    assert_string_equal(
        read_rows(
            ROW(TEXT("x") TEXT("recipe")) ROW(NUMBER(1) TEXT("a,b")) ROW(NUMBER(2)) ROW(NUMBER(3))
                ROW(NUMBER(4) TEXT("c")) ROW(NUMBER(
                    5)) "<mergeCell ref='B5:B6'/><mergeCell ref='B2:B3'/><mergeCell ref='Z1:Z9'/>"),
        "x,recipe\n1,a,b\n2,a,b\n3,\n4,c\n5,c\n");
}

TEST(escapes_are_decoded) {
    assert_contains(read_rows(TABLE("oil_x000D_\n_x00B0_C _x20AC_ _x005F_x0041_")),
                    "oil °C € _x0041_,y");
}

TEST(a_value_merged_across_columns_is_in_each_that_has_a_name) {
    assert_string_equal(read_rows(ROW(TEXT("n") TEXT("a") TEXT("b")) ROW(
                            NUMBER(1) NUMBER(5) NUMBER(6)) ROW(NUMBER(2) NUMBER(7)) ROW(NUMBER(3))
                                      ROW(NUMBER(4) NUMBER(8)) "<mergeCell ref='B3:D4'/>"),
                        "n,a,b\n1,5,6\n2,7,7\n3,7,7\n4,8,\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_of_every_type),
        cmocka_unit_test(booleans_read_as_in_a_saved_csv),
        cmocka_unit_test(sparse_cells_keep_their_columns),
        cmocka_unit_test(formats_make_dates),
        cmocka_unit_test(a_decimal_comma_applies_to_text_alone),
        cmocka_unit_test(sheets_by_name_or_number),
        cmocka_unit_test(damage_is_an_error_and_never_other_data),
        cmocka_unit_test(a_vast_workbook_is_refused),
        cmocka_unit_test(numbers_typed_as_text_are_read_as_in_csv),
        cmocka_unit_test(durations_are_seconds),
        cmocka_unit_test(a_merged_cell_holds_its_value_in_every_row),
        cmocka_unit_test(escapes_are_decoded),
        cmocka_unit_test(a_value_merged_across_columns_is_in_each_that_has_a_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
