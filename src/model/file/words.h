/* The words that the model file's writer and reader share. */
#pragma once

#include "model/fitted.h"

enum { MODEL_FORMAT = 2 };

#define MODEL_TYPE "astray model"

static const char *const METHOD_WORDS[] = {
    [METHOD_ROBUST] = "robust", [METHOD_CLASSIC] = "classic"};
static const char *const KIND_WORDS[] = {[KIND_NUMBER] = "number",
                                         [KIND_TIME] = "time",
                                         [KIND_CATEGORY] = "category",
                                         [KIND_TEXT] = "text"};
