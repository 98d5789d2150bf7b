/* Each instruction set's number conversion against strtod, and its splitting against the tolerant
 * scanner. */
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "input/csv/records.h"
#include "support/testing.h"

enum { CELL_SIZE = 320 };
typedef void (*Speller)(Random *random, char cell[CELL_SIZE]);

static double any_size(Random *random, int decades) {
    return random_normal(random) * pow(10, random_below(random, 2 * decades + 1) - decades);
}

static void spell_short(Random *random, char cell[CELL_SIZE]) {
    snprintf(cell, CELL_SIZE, "%.*f", random_below(random, 4), 100 * random_normal(random));
}

static void spell_medium(Random *random, char cell[CELL_SIZE]) {
    snprintf(cell, CELL_SIZE, "%.*f", random_below(random, 10), any_size(random, 4));
}

static void spell_quoted(Random *random, char cell[CELL_SIZE]) {
    snprintf(cell, CELL_SIZE, "\"%.*f\"", random_below(random, 8), any_size(random, 3));
}

static void spell_padded(Random *random, char cell[CELL_SIZE]) {
    snprintf(cell, CELL_SIZE, "%+12.3f ", any_size(random, 3));
}

static void spell_exponent(Random *random, char cell[CELL_SIZE]) {
    snprintf(cell, CELL_SIZE, "%.*E", random_below(random, 10), any_size(random, 9));
}

static void spell_full(Random *random, char cell[CELL_SIZE]) {
    snprintf(cell, CELL_SIZE, "%.17g", any_size(random, 3));
}

static void spell_extreme(Random *random, char cell[CELL_SIZE]) {
    snprintf(cell, CELL_SIZE, "%.*e", random_below(random, 22), any_size(random, 30));
}

/* At or next to the midpoint of two doubles, where a rounding error would show. */
static void spell_midpoint(Random *random, char cell[CELL_SIZE]) {
    double low = ldexp(1 + random_uniform(random), 44 + random_below(random, 20));
    long double middle = ((long double)low + nextafter(low, INFINITY)) / 2;
    snprintf(cell, CELL_SIZE, "%.*Lf", random_below(random, 8), middle);
}

static void spell_noise(Random *random, char cell[CELL_SIZE]) {
    static const char letters[] = "00112345678999..--+eE \"/:\xB9\xFA";
    int length =
        random_below(random, 200) ? random_below(random, 28) : 256 + random_below(random, 9);
    int kinds = random_below(random, 2) ? 17 : COUNT_OF(letters) - 1;
    for (int i = 0; i < length; i++)
        cell[i] = letters[random_below(random, random_below(random, 4) ? 14 : kinds)];
    cell[length] = '\0';
}

static void check_cell(const char *cell, double value) {
    char bare[CELL_SIZE], *end = NULL;
    size_t length = cell_copy(text_of(cell), bare);
    double expected = length ? strtod(bare, &end) : NAN;
    bool same =
        length ? !*end && value == expected && !signbit(value) == !signbit(expected) : isnan(value);
    if (!same)
        fail_msg("'%s' was read as %.17g", cell, value);
}

/* Returns the share of cells that the kernel left. */
static double check_numbers(Isa isa, Speller spell, char decimal) {
    Random random = {7};
    NumberHint hint = {0};
    Buffer buffer = {0};
    int cells = 0, left_over = 0;
    for (int tile = 0; tile < 400; tile++) {
        char spelled[TILE_ROWS][CELL_SIZE];
        uint32_t edges[TILE_ROWS + 1] = {UINT32_MAX};
        int rows = tile % 2 ? TILE_ROWS : 1 + random_below(&random, TILE_ROWS);
        char *text = scanner_text(&buffer, sizeof spelled), *at = text;
        for (int i = 0; i < rows; i++) {
            spell(&random, spelled[i]);
            for (const char *c = spelled[i]; *c; c++)
                *at++ = (char)(*c == '.' ? decimal : *c);
            edges[i + 1] = (uint32_t)(at - text);
            *at++ = ';';
        }
        double values[TILE_ROWS];
        TileColumn column = {text, edges, 1, rows, decimal};
        uint64_t left = KERNELS_FOR(number_kernels, isa)->convert(&column, &hint, values);
        assert_true(rows == TILE_ROWS || !(left >> rows));
        for (int i = 0; i < rows; i++)
            if (!(left >> i & 1))
                check_cell(spelled[i], values[i]);
        cells += rows;
        left_over += __builtin_popcountll(left);
    }
    buffer_free(&buffer);
    return (double)left_over / cells;
}

TEST(usual_numbers_are_converted_in_vectors_exactly_as_by_strtod) {
    const Speller usual[] = {spell_short, spell_medium, spell_quoted, spell_padded, spell_exponent};
    for (Isa isa = ISA_PORTABLE; isa <= isa_detect(); isa++) {
        for (int i = 0; i < COUNT_OF(usual); i++) {
            assert_true(check_numbers(isa, usual[i], '.') < 0.001);
            assert_true(check_numbers(isa, usual[i], ',') < 0.001);
        }
        assert_true(check_numbers(isa, spell_full, '.') < 0.02 || isa == ISA_PORTABLE);
    }
}

TEST(hard_numbers_and_noise_are_exact_or_left_alone) {
    const Speller hard[] = {spell_extreme, spell_midpoint, spell_noise};
    for (Isa isa = ISA_PORTABLE; isa <= isa_detect(); isa++)
        for (int i = 0; i < COUNT_OF(hard); i++)
            assert_true(check_numbers(isa, hard[i], '.') < 1);
}

/* Returns whether the fast scanner took the line, which starts `start` bytes into the text. */
static bool check_line(const LineKernels *kernels, const char *text, uint32_t start,
                       size_t length) {
    enum { ROOM = 200 };
    bool odd = false, counted_odd = false;
    assert_ptr_equal(kernels->find_end(text + start, &odd), text + start + length);
    for (size_t i = 0; i < length; i++)
        counted_odd ^= text[start + i] == '"';
    assert_int_equal(odd, counted_odd);

    uint32_t edges[ROOM + EDGE_SLACK];
    int count = kernels->split(text, start, ',', edges, ROOM), seen = 0;
    if (count == NONE)
        return false;
    Fields fields = fields_of((Text){text + start, length}, ',');
    for (Text field; fields_next(&fields, &field); seen++) {
        assert_ptr_equal(field.at, text + (uint32_t)(edges[seen] + 1));
        assert_ptr_equal(text_end(field), text + edges[seen + 1]);
    }
    assert_int_equal(seen, count);
    assert_int_equal(kernels->split(text, start, ',', edges, count - 1), NONE);
    return true;
}

TEST(the_fast_scanner_agrees_with_the_tolerant_one_at_every_alignment) {
    static const char *const pieces[] = {"",       "12.5",     "\"a,b\"", "\"\"", "\"x\"\"y\"",
                                         "5\" in", " \"c,d\"", "\"e\" ",  "\"f",  "\"g\"h"};
    enum { REGULAR_PIECES = 5 };
    Random random = {3};
    Buffer line = {0}, buffer = {0};
    for (int trial = 0; trial < 6000; trial++) {
        bool regular = trial % 2;
        line.size = 0;
        text_format(&line, "%0*d", trial / 2 % 130, 0);
        for (int count = random_below(&random, 40); count > 0; count--) {
            int kinds = regular || random_below(&random, 12) ? REGULAR_PIECES : COUNT_OF(pieces);
            text_format(&line, ",%s", pieces[random_below(&random, kinds)]);
        }
        size_t length = line.size;
        text_put(&line, trial % 3 ? "\n\"next,\"line" : "\r\n1,2");
        char *text = scanner_text(&buffer, 3 + line.size);
        memset(text, '"', 3);
        memcpy(text + 3, line.data, line.size);
        for (Isa isa = ISA_PORTABLE; isa <= isa_detect(); isa++)
            assert_true(check_line(KERNELS_FOR(line_kernels, isa), text, 3, length) || !regular);
    }
    buffer_free(&line);
    buffer_free(&buffer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(usual_numbers_are_converted_in_vectors_exactly_as_by_strtod),
        cmocka_unit_test(hard_numbers_and_noise_are_exact_or_left_alone),
        cmocka_unit_test(the_fast_scanner_agrees_with_the_tolerant_one_at_every_alignment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
