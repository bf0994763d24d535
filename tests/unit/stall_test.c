#include "unit.h"

#include "run/stall.h"

#define START HOURS(1)

static const Response answer = {.status = 200};
static const Response shortage = {.our_fault = true, .detail = "Too many open files"};

/* When a crawl that gets nothing but shortages stops. */
static Usec endure_shortage(Stall *stall, Usec from, Usec until, GError **error)
{
    Usec now = from;
    for (; now < until && stall_check(stall, now, &(Surroundings){0}, error);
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

/* How long a crawl whose every request fails goes on; `limit` if it does not stop. */
static Usec endure(Stall *stall, Usec from, Usec limit, const Surroundings *surroundings)
{
    stall->has_told_of_dns = surroundings->dns.since != 0;
    stall->has_told_of_network = surroundings->network.since != 0;
    Usec waited = 0;
    for (; waited < limit; waited += SECONDS(1)) {
        if (surroundings->network.since)
            stall_note_response(stall, from + waited, &shortage, true);
        if (!stall_check(stall, from + waited, surroundings, NULL))
            break;
    }
    return waited;
}

TEST(stall, a_dns_outage_stops_a_crawl_that_has_been_idle_for_ten_minutes)
{
    Stall stall = {0};
    Surroundings surroundings = {.dns = {.since = START, .has_ever_answered = true}};
    g_assert_cmpint(endure(&stall, START, HOURS(1), &surroundings), ==, HOURS(1));
    stall_note_response(&stall, START + HOURS(1), &answer, true);
    surroundings.awaits_names = true;
    g_assert_cmpint(endure(&stall, START + HOURS(1), HOURS(1), &surroundings), ==, MINUTES(10));
}

static Usec network_patience_after(Usec crawling, bool never_ends)
{
    Stall stall = {0};
    endure(&stall, START, crawling, &(Surroundings){0});
    const Usec lost_at = START + crawling;
    const Surroundings lost = {.network = {lost_at, "no route", crawling > 0},
                               .never_ends = never_ends};
    return SECONDS(2) + endure(&stall, lost_at + SECONDS(2), HOURS(1), &lost);
}

TEST(stall, a_lost_network_is_awaited_longer_by_a_longer_crawl)
{
    g_assert_cmpint(network_patience_after(0, false), <, SECONDS(15));
    g_assert_cmpint(network_patience_after(SECONDS(5), false), ==, SECONDS(90));
    g_assert_cmpint(network_patience_after(MINUTES(4), false), ==, MINUTES(4));
    g_assert_cmpint(network_patience_after(HOURS(2), false), ==, MINUTES(10));
    g_assert_cmpint(network_patience_after(SECONDS(5), true), >, HOURS(1));
}

TEST(stall, time_asleep_does_not_use_up_the_wait_for_the_network)
{
    Stall stall = {0};
    const Surroundings lost = {.network = {START - SECONDS(2), "no route", true}};
    g_assert_cmpint(endure(&stall, START, SECONDS(30), &lost), ==, SECONDS(30));
    g_assert_cmpint(endure(&stall, START + HOURS(8), HOURS(1), &lost), ==, SECONDS(90));
}
