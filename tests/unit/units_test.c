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
    const char *const bad[] = {"", "-1", "1,5", "1e3", "nan", "0x10", "1.2.3", "5 years", "9999d"};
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

TEST(units, counts_are_grouped)
{
    const UnitsText large = units_count(1234567);
    const UnitsText negative = units_count(-123);
    g_assert_cmpstr(large.text, ==, "1,234,567");
    g_assert_cmpstr(negative.text, ==, "-123");
}
