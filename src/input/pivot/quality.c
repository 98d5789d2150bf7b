#include "input/pivot/quality.h"

#include <math.h>
#include <string.h>

#include "base/ascii.h"
#include "base/number.h"

/* A "status" may be the machine's own, with 1 for an alarm, and must not hide the reading. */
QualityScheme quality_scheme(const Column *column, double commonest, bool has_opc_good) {
    if (column->kind == KIND_CATEGORY)
        return QUALITY_WORDS;
    if (has_opc_good)
        return QUALITY_OPC;
    if (ascii_contains(column->name, "invalid"))
        return QUALITY_ZERO_GOOD;
    if (ascii_contains(column->name, "valid"))
        return QUALITY_ZERO_BAD;
    if (!ascii_contains(column->name, "quality"))
        return QUALITY_OPC_UA;
    return commonest == 0 ? QUALITY_ZERO_GOOD : QUALITY_ZERO_BAD;
}

static bool is_bad_word(const Column *column, const char *word) {
    bool is_validity = ascii_starts_alike(column->name, "valid", 5) ||
                       ascii_contains(column->name, "_valid") ||
                       ascii_alike(column->name, "IsValid");
    return ascii_starts_alike(word, "bad", 3) || ascii_alike(word, "invalid") ||
           (is_validity && ascii_alike(word, "false"));
}

bool quality_is_bad(Quality quality, const Schema *schema, double flag) {
    const Column *column = &schema->columns[quality.column];
    if (isnan(flag))
        return false;
    switch (quality.scheme) {
    case QUALITY_WORDS:
        return is_bad_word(column, dictionary_name(column->categories, (int)flag));
    case QUALITY_OPC:
        return flag < OPC_GOOD || flag > UINT8_MAX; /* the low bits only add detail */
    case QUALITY_OPC_UA:
        return flag > INT32_MAX || flag < INT16_MIN;
    case QUALITY_ZERO_BAD:
        return flag == 0;
    case QUALITY_ZERO_GOOD:
        return flag != 0;
    }
    return false;
}

bool quality_text_is_bad(const Column *column, const char *text, bool *has_opc_good) {
    double flag = 0;
    if (!number_parse(text, strlen(text), '.', &flag))
        return is_bad_word(column, text);
    *has_opc_good |= flag == OPC_GOOD;
    QualityScheme scheme = quality_scheme(column, flag, *has_opc_good);
    return quality_is_bad((Quality){0, scheme}, &(Schema){.columns = (Column *)column}, flag);
}
