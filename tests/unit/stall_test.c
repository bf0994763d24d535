#include "unit.h"

#include "run/stall.h"

#define START HOURS(1)

static const Response answer = {.status = 200};
static const Response shortage = {.our_fault = true, .detail = "Too many open files"};

/* When a crawl that gets nothing but shortages stops. */
static Usec endure_shortage(Stall *stall, Usec from, Usec until, GError **error)
{
    Usec now = from;
    for (; now < until && stall_check(stall, now, (ResolverOutage){0}, false, error);
         now += MILLISECONDS(10))
        stall_note_response(stall, now, &shortage, true);
    return now;
}

TEST(stall, only_a_minute_of_shortage_stops_a_crawl)
{
    Stall stall = {0};
    g_autoptr(GError) error = NULL;
    const Usec relief = endure_shortage(&stall, START, START + SECONDS(59), &error);
    g_assert_no_error(error);
    stall_note_response(&stall, relief, &answer, true);

    const Usec end = endure_shortage(&stall, relief, relief + HOURS(1), &error);
    g_assert_cmpint((end - relief) / SECONDS(1), ==, 60);
    g_assert_nonnull(strstr(error->message, "Too many open files"));
}

TEST(stall, an_outage_stops_a_crawl_that_has_been_idle_for_ten_minutes)
{
    Stall stall = {.has_told_of_outage = true};
    const ResolverOutage outage = {.since = START, .has_ever_answered = true};
    g_assert_true(stall_check(&stall, START + DAYS(1), outage, false, NULL));
    stall_note_response(&stall, START + DAYS(1), &answer, true);
    g_assert_true(stall_check(&stall, START + DAYS(1) + MINUTES(9), outage, true, NULL));
    g_assert_false(stall_check(&stall, START + DAYS(1) + MINUTES(10), outage, true, NULL));
}
