#include "unit.h"

#include "web/date.h"

/* 1994-11-06T08:49:37Z */
#define THEN SECONDS(784111777)

static Usec parsed(bool (*parse)(Span, Usec *), const char *text)
{
    Usec moment = 0;
    return parse(span_of(text), &moment) ? moment : -1;
}

TEST(date, message_forms)
{
    static const char *const same[] = {
        "Sun, 06 Nov 1994 08:49:37 GMT", "Sunday, 06-Nov-94 08:49:37 GMT",
        "Sun Nov  6 08:49:37 1994",      "6 november 1994 10:19:37 +0130",
        "Sun, 06 Nov 1994 03:49:37 EST", "06 Nov 1994 07:49:37 GMT-1"};
    static const char *const none[] = {"",
                                       "0",
                                       "soon",
                                       "31 Nov 1994 08:49:37",
                                       "6 Nov 1994",
                                       "6 Nov 1994 24:00:00",
                                       "6 Nov 1600 08:49:37"};
    for (size_t i = 0; i < G_N_ELEMENTS(same); i++)
        g_assert_cmpint(parsed(date_parse_message, same[i]), ==, THEN);
    for (size_t i = 0; i < G_N_ELEMENTS(none); i++)
        g_assert_cmpint(parsed(date_parse_message, none[i]), ==, -1);
}

TEST(date, a_cookie_date_has_seconds_and_no_zone)
{
    g_assert_cmpint(parsed(date_parse_cookie, "Sun, 06-Nov-1994 08:49:37 +0500"), ==, THEN);
    g_assert_cmpint(parsed(date_parse_cookie, "Sun, 06-Nov-1994 08:49"), ==, -1);
    g_assert_cmpint(parsed(date_parse_message, "Sun, 06 Nov 1994 08:49 GMT"), ==,
                    THEN - SECONDS(37));
}

TEST(date, w3c_forms)
{
    g_assert_cmpint(parsed(date_parse_w3c, "1971"), ==, DAYS(365));
    g_assert_cmpint(parsed(date_parse_w3c, " 1970-02\n"), ==, DAYS(31));
    g_assert_cmpint(parsed(date_parse_w3c, "1970-01-03"), ==, DAYS(2));
    g_assert_cmpint(parsed(date_parse_w3c, "1994-11-06T03:49-05:00"), ==, THEN - SECONDS(37));
    g_assert_cmpint(parsed(date_parse_w3c, "1994-11-06 08:49:37.25Z"), ==,
                    THEN + MILLISECONDS(250));
    g_assert_cmpint(parsed(date_parse_w3c, "0000-00-00"), ==, -1);
    g_assert_cmpint(parsed(date_parse_w3c, "1994-13-01"), ==, -1);
}

TEST(date, reads_what_glib_writes)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 500; round++) {
        const int64_t seconds = g_rand_int(random);
        g_autoptr(GTimeZone) zone = g_time_zone_new_offset(g_rand_int_range(random, -48, 48) * 900);
        g_autoptr(GDateTime) utc = g_date_time_new_from_unix_utc(seconds);
        g_autoptr(GDateTime) local = g_date_time_to_timezone(utc, zone);
        g_autofree char *w3c = g_date_time_format_iso8601(local);
        g_autofree char *message = g_date_time_format(local, "%a, %d %b %Y %T %z");
        g_assert_cmpint(parsed(date_parse_w3c, w3c), ==, SECONDS(seconds));
        g_assert_cmpint(parsed(date_parse_message, message), ==, SECONDS(seconds));
    }
}
