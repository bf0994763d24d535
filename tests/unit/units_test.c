#include "unit.h"

#include "base/units.h"

static Usec duration(const char *text)
{
    Usec parsed = 0;
    return units_parse_duration(text, &parsed, NULL) ? parsed : -1;
}

TEST(units, durations)
{
    g_assert_cmpint(duration("250ms"), ==, 250000);
    g_assert_cmpint(duration("1.5"), ==, 1500000);
    g_assert_cmpint(duration(" 10 Min"), ==, MINUTES(10));
    g_assert_cmpint(duration("7d"), ==, DAYS(7));
    g_assert_cmpint(duration("0,5"), ==, MILLISECONDS(500));
    g_assert_cmpint(duration("0,250 s"), ==, MILLISECONDS(250));
    g_assert_cmpint(duration("1.500"), ==, MILLISECONDS(1500));
    g_assert_cmpint(duration("1h 30min"), ==, MINUTES(90));
    g_assert_cmpint(duration("3650d"), ==, DAYS(3650));
    const char *const bad[] = {"",      "-1", "1,500ms", "nan",  "0x10",  "1.2.3", "5 years",
                               "3651d", ".",  "1h30",    "1 2s", "1e999", "\xFF"};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
        g_assert_cmpint(duration(bad[i]), ==, -1);
}

TEST(units, sizes)
{
    int64_t bytes = 0;
    g_assert_true(units_parse_size("512K", &bytes, NULL));
    g_assert_cmpint(bytes, ==, 524288);
    g_assert_true(units_parse_size("1.5mb", &bytes, NULL));
    g_assert_cmpint(bytes, ==, 1572864);
    g_assert_false(units_parse_size("M", &bytes, NULL));
}

static int64_t count(const char *text)
{
    int64_t parsed = 0;
    return units_parse_count(text, 0, INT64_MAX, &parsed, NULL) ? parsed : -1;
}

TEST(units, counts)
{
    const char *const good[] = {"1500", " +1500 ", "1,500",  "1_500",
                                "1.5k", "1,5 K",   "1500.0", "1.5e3"};
    for (size_t i = 0; i < G_N_ELEMENTS(good); i++)
        g_assert_cmpint(count(good[i]), ==, 1500);
    const char *const bad[] = {"",      "1.000",  "1,500k", "1.5", "1,5",
                               "15 00", "1,0001", "k",      "-1",  "9007199254740995"};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
        g_assert_cmpint(count(bad[i]), ==, -1);
    g_assert_cmpint(count("2,000,000"), ==, 2000000);
}

TEST(units, other_spellings_are_refused_with_what_is_expected)
{
    const char *const spellings[] = {"1 500",     "1'500",      "2.000.000",
                                     "\uFF11500", "2 thousand", "--1"};
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        g_autoptr(GError) error = NULL;
        int64_t parsed = 0;
        g_assert_false(units_parse_count(spellings[i], 0, 9999999, &parsed, &error));
        g_assert_true(g_str_has_suffix(error->message, "is not a whole number from 0 to 9999999"));
    }
}

TEST(units, a_count_reads_back_as_it_is_shown)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(9);
    for (int i = 0; i < 2000; i++) {
        const int64_t number = g_rand_int(random) >> i % 32;
        const UnitsText shown = units_count(number);
        g_assert_cmpint(count(shown.text), ==, number);
    }
}

TEST(units, counts_are_grouped)
{
    const UnitsText large = units_count(1234567);
    const UnitsText negative = units_count(-123);
    g_assert_cmpstr(large.text, ==, "1,234,567");
    g_assert_cmpstr(negative.text, ==, "-123");
}
