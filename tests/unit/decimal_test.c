#include "unit.h"

#include "base/decimal.h"

TEST(decimal, reads_what_it_writes)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int step = 0; step < 10000; step++) {
        const uint64_t bits = (uint64_t)g_rand_int(random) << 32 | g_rand_int(random);
        const int64_t number = (int64_t)(bits >> g_rand_int_range(random, 5, 64));
        DecimalBuffer buffer;
        g_assert_cmpint(decimal_value(decimal_of(number, &buffer)), ==, number);
    }
}

TEST(decimal, takes_only_digits_alone)
{
    static const char *const others[] = {NULL, "", "-1", "+1", "1 ", " 1", "1,1", "0x1", "1.0"};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        g_assert_cmpint(decimal_value(span_of(others[i])), ==, -1);
    g_assert_cmpint(decimal_value(SPAN("0000000000000000000000080")), ==, 80);
}

TEST(decimal, never_overflows)
{
    g_assert_cmpint(decimal_value(SPAN("999999999999999999")), ==, INT64_C(999999999999999999));
    g_assert_cmpint(decimal_value(SPAN("1000000000000000000")), ==, -1);

    Span rest = SPAN("99999999999999999999999s");
    int64_t number = 0;
    g_assert_cmpuint(decimal_take(&rest, &number), ==, 23);
    g_assert_cmpint(number, ==, INT64_MAX);
    g_assert_true(span_equal(rest, SPAN("s")));
}
