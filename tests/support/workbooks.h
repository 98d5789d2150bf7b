/* Workbooks made from the insides of their XML parts. */
#pragma once

#include "base/buffer.h"

/* NULL is an empty part. */
typedef struct {
    const char *book;      /* inside <workbook>; NULL lists one sheet, named Log */
    const char *styles;    /* inside <styleSheet> */
    const char *strings;   /* inside <sst> */
    const char *sheets[2]; /* inside <sheetData>, for the relations r1 and r2 */
    bool packed;
} TestWorkbook;

/* The zip file's bytes, which the caller frees. */
Buffer test_workbook(const TestWorkbook *workbook);
