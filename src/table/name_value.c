#include "table/name_value.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "table/time_text.h"

double name_value(const char *name, DateOrder order) {
    double value = 0;
    if (number_parse(name, strlen(name), '.', &value))
        return fabs(value) < 0x1p53 && !strpbrk(name, "eE") ? value : NAN;
    if (order == DATES_AUTO && strchr(name, '.'))
        order = DATES_DMY;
    return time_parse(name, strlen(name), order, 0, &value) ? value : NAN;
}
