/* Lists a table's outlier rows, each with its suspect sensor.
 *
 *     cc list_outliers.c $(pkg-config --cflags --libs astray) -o list_outliers
 *     ./list_outliers line3.csv */
#include <stdio.h>
#include <stdlib.h>

#include <astray/astray.h>

static astray_status list_outliers(const astray_result *result, astray_error *error) {
    size_t count = (size_t)astray_outlier_count(result);
    astray_verdict_arrays found = {.row = calloc(count + 1, sizeof(double)),
                                   .value = calloc(count + 1, sizeof(double)),
                                   .cause = calloc(count + 1, sizeof(int32_t))};
    *error = (astray_error){ASTRAY_NO_MEMORY, "out of memory"};
    astray_status status = error->status;
    if (found.row && found.value && found.cause)
        status = astray_verdicts(result, false, &found, error);
    for (size_t i = 0; status == ASTRAY_OK && i < count; i++) {
        const char *suspect = astray_column_name(result, found.cause[i]);
        printf("row %.0f: %s reads %g\n", found.row[i], suspect ? suspect : "?", found.value[i]);
    }
    free(found.row);
    free(found.value);
    free(found.cause);
    return status;
}

int main(int count, char **arguments) {
    astray_input input = {.paths = (const char *const *)arguments + 1, .path_count = count - 1};
    astray_result *result = NULL;
    astray_error error;
    bool failed = astray_scan(&input, NULL, &result, &error) || list_outliers(result, &error);
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    astray_result_free(result);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
