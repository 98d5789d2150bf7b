/* R's values to C's, and back. Memory from R_alloc lasts until the call returns to R. */
#pragma once

#define R_NO_REMAP
#include <Rinternals.h>
#include <astray/astray.h>
#include <jansson.h>

/* R's NULL if the list has no such element. */
SEXP list_get(SEXP list, const char *name);

/* In UTF-8; NULL for NA, or if `strings` is R's NULL. */
const char *text_at(SEXP strings, R_xlen_t index);

/* As the file system spells it; NULL if `strings` is R's NULL. */
const char *path_at(SEXP strings, R_xlen_t index);

/* From what as_input() gives in R. The input points into R's own vectors. */
astray_input input_of(SEXP description);

/* From what as_values() gives in R. */
const astray_value *option_values_of(SEXP values);

/* From a function that gives NULL past the last one. */
SEXP strings_of_texts(const void *owner, const char *(*text)(const void *owner, int index));

/* NULL becomes NA. */
SEXP string_of_text(const char *text);
SEXP value_of_text(const char *text);

/* Objects and arrays become lists, and null becomes NA. */
SEXP value_of_json(json_t *json);
