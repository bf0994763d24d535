/* Waits that would be too long for a real clock. */
#include "rig.h"
#include "unit.h"

static bool is_robots(const Url *url)
{
    return span_equal(url->path, SPAN("/robots.txt"));
}

/* /N links to /N+1, up to `last`. */
static Reply chain_page(Rig *rig, const Url *url, int64_t last)
{
    const int64_t number = g_ascii_strtoll(url->path.data + 1, NULL, 10);
    return (Reply){.status = 200,
                   .wait = MILLISECONDS(10),
                   .body = rig_text(rig, "%s <a href=/%d>next</a>", rig_word(rig, number),
                                    (int)MIN(number + 1, last))};
}

static Reply hub_page(Rig *rig, int links)
{
    g_autoptr(GString) body = g_string_new(NULL);
    for (int i = 1; i <= links; i++)
        g_string_append_printf(body, "<a href=/%d>x</a>", i);
    return (Reply){.status = 200, .wait = MILLISECONDS(10), .body = rig_text(rig, "%s", body->str)};
}

static Usec gap_before(const Rig *rig, guint index)
{
    return rig_logged(rig, index)->sent_at - rig_logged(rig, index - 1)->sent_at;
}

static Reply throttles_once(Rig *rig, const Url *url)
{
    if (is_robots(url))
        return (Reply){.status = 404};
    return rig->log->len == 1 ? (Reply){.status = 429, .retry_after = rig->user}
                              : chain_page(rig, url, 2);
}

TEST(politeness, retry_after_pauses_the_host)
{
    g_autoptr(Rig) rig = rig_new(throttles_once, "http://a.test/1 http://a.test/2");
    rig->user = "120";
    rig_crawl(rig, "");
    g_assert_cmpint(gap_before(rig, 2), ==, SECONDS(120));
    g_assert_cmpstr(rig_query(rig, "SELECT status FROM pages"), ==, "200;200");
}

TEST(politeness, a_long_retry_after_ends_the_run_and_outlasts_it)
{
    g_autoptr(Rig) rig = rig_new(throttles_once, "http://a.test/1");
    rig->user = "3600";
    rig_crawl(rig, "");
    g_assert_cmpint(rig->now - RIG_START, <, SECONDS(5));
    g_assert_cmpstr(rig_query(rig, "SELECT state, reason FROM pages"), ==, "queued|throttled");

    rig->now += MINUTES(30);
    rig_crawl(rig, "");
    g_assert_cmpuint(rig->log->len, ==, 2);

    rig->now += MINUTES(29);
    rig_crawl(rig, "");
    g_assert_cmpint(gap_before(rig, 2), ==, HOURS(1));
    g_assert_cmpstr(rig_query(rig, "SELECT status, reason FROM pages"), ==, "200|;200|");
}

static Reply forbids_on_the_second_day(Rig *rig, const Url *url)
{
    if (!is_robots(url))
        return chain_page(rig, url, 100);
    return (Reply){.status = 200,
                   .body = rig->now < RIG_START + DAYS(1) ? "" : "User-agent: *\nDisallow: /\n"};
}

TEST(politeness, robots_txt_is_fetched_again_after_a_day)
{
    g_autoptr(Rig) rig = rig_new(forbids_on_the_second_day, "http://a.test/1");
    rig_crawl(rig, "delay=1h");
    g_assert_cmpuint(rig_count(rig, "robots.txt"), ==, 2);
    g_assert_cmpstr(rig_query(rig, "SELECT state, reason, count(*) FROM pages GROUP BY 1, 2"), ==,
                    "fetched||23;skipped|robots|1");
}

static Reply asks_for_a_day(Rig *rig, const Url *url)
{
    return is_robots(url) ? (Reply){.status = 200, .body = "User-agent: *\nCrawl-delay: 86400\n"}
                          : chain_page(rig, url, 100);
}

TEST(politeness, a_daily_resume_gets_on_with_a_crawl_delay_of_a_day)
{
    g_autoptr(Rig) rig = rig_new(asks_for_a_day, "http://a.test/1");
    for (int day = 0; day < 6; day++) {
        rig_crawl(rig, "");
        rig->now += DAYS(1) + MINUTES(1);
    }
    g_assert_cmpuint(rig->log->len - rig_count(rig, "robots.txt"), >=, 3);
    for (guint i = 1; i < rig->log->len; i++)
        g_assert_cmpint(gap_before(rig, i), >=, DAYS(1));
}

static Reply slow_for_a_while(Rig *rig, const Url *url)
{
    Reply reply = is_robots(url) ? (Reply){.status = 404} : chain_page(rig, url, 60);
    if (rig->log->len >= 10 && rig->log->len < 20)
        reply.wait = MILLISECONDS(800);
    return reply;
}

TEST(politeness, a_slow_host_is_slowed_and_recovers_gradually)
{
    g_autoptr(Rig) rig = rig_new(slow_for_a_while, "http://a.test/1");
    rig_crawl(rig, "");
    g_assert_cmpint(gap_before(rig, 9), ==, MILLISECONDS(1010));
    g_assert_cmpint(gap_before(rig, 19), >, MILLISECONDS(1500));
    g_assert_cmpint(gap_before(rig, 21), <, gap_before(rig, 20));
    g_assert_cmpint(gap_before(rig, 22), >, MILLISECONDS(1010));
    g_assert_cmpint(gap_before(rig, 50), ==, MILLISECONDS(1010));
}

static Reply dies_after_its_home_page(Rig *rig, const Url *url)
{
    if (is_robots(url))
        return (Reply){.status = 404};
    if (url->path.length == 1)
        return hub_page(rig, 500);
    return rig->user ? *(const Reply *)rig->user : (Reply){.status = 200};
}

TEST(politeness, a_dead_host_is_set_aside_and_tried_again_on_resume)
{
    static const Reply deaths[] = {{.failure = REASON_CONNECT},
                                   {.failure = REASON_TIMEOUT, .wait = SECONDS(60)},
                                   {.status = 502},
                                   {.status = 503}};
    for (size_t i = 0; i < G_N_ELEMENTS(deaths); i++) {
        g_autoptr(Rig) rig = rig_new(dies_after_its_home_page, "http://a.test/");
        rig->user = (void *)&deaths[i];
        rig_crawl(rig, "");
        g_assert_cmpint(rig->now - RIG_START, <, MINUTES(6));
        g_assert_cmpuint(rig->log->len, <, 30);
        g_assert_cmpstr(rig_query(rig, "SELECT reason IS NOT NULL FROM hosts"), ==, "1");

        rig->user = NULL;
        rig_crawl(rig, "");
        g_assert_cmpstr(rig_query(rig, "SELECT status, count(*) FROM pages GROUP BY 1"), ==,
                        "200|501");
        g_assert_cmpstr(rig_query(rig, "SELECT reason FROM hosts"), ==, "");
    }
}

static Reply has_a_broken_section(Rig *rig, const Url *url)
{
    if (url->path.length == 1)
        return hub_page(rig, 25);
    const int64_t number = g_ascii_strtoll(url->path.data + 1, NULL, 10);
    return (Reply){.status = number >= 1 && number <= 15 ? 502 : 200};
}

TEST(politeness, a_broken_section_does_not_cost_the_rest_of_the_site)
{
    g_autoptr(Rig) rig = rig_new(has_a_broken_section, "http://a.test/");
    rig_crawl(rig, "");
    g_assert_cmpstr(rig_query(rig, "SELECT count(*) FROM pages WHERE status = 200"), ==, "11");
}

static Reply one_page(G_GNUC_UNUSED Rig *rig, const Url *url)
{
    return (Reply){.status = is_robots(url) ? 404 : 200, .wait = MILLISECONDS(200)};
}

TEST(politeness, more_hosts_than_start_at_once_all_get_their_turn)
{
    g_autoptr(GString) seeds = g_string_new("http://nowhere.test/");
    for (int i = 0; i < 600; i++)
        g_string_append_printf(seeds, " http://%s%d.test/", i % 2 ? "shared" : "alone", i);
    g_autoptr(Rig) rig = rig_new(one_page, seeds->str);
    rig_crawl(rig, "connections=100");
    g_assert_cmpstr(rig_query(rig, "SELECT state, reason, count(*) FROM pages GROUP BY 1, 2"), ==,
                    "failed|dns|1;fetched||600");
    /* The shared address takes 600 requests at ten a second, and holds up nobody else. */
    g_assert_cmpint(rig->now - RIG_START, <, SECONDS(62));
    for (guint i = 0; i < rig->log->len; i++)
        if (g_str_has_prefix(rig_logged(rig, i)->host, "alone"))
            g_assert_cmpint(rig_logged(rig, i)->sent_at - RIG_START, <, SECONDS(5));
}

static Reply has_a_huge_robots_txt(Rig *rig, const Url *url)
{
    return (Reply){.status = 200,
                   .body = is_robots(url) ? rig->user : "<a href=/no></a><a href=/yes></a>"};
}

TEST(politeness, rules_too_many_for_memory_still_hold)
{
    g_autoptr(GString) file = g_string_new("User-agent: *\nDisallow: /no\n");
    for (int i = 0; i < 250; i++)
        g_string_append_printf(file, "Disallow: /%02000d\n", i);
    g_autoptr(GString) seeds = g_string_new("http://a.test/");
    for (int i = 1; i < 80; i++)
        g_string_append_printf(seeds, " http://h%d.test/", i);
    g_autoptr(Rig) rig = rig_new(has_a_huge_robots_txt, seeds->str);
    rig->user = file->str;
    rig_crawl(rig, "");
    g_assert_cmpuint(rig_count(rig, "robots.txt"), ==, 80);
    g_assert_cmpuint(rig_count(rig, "/yes"), ==, 80);
    g_assert_cmpuint(rig_count(rig, "/no"), ==, 0);
}

/* The robots.txt of parkedN.test leads through park.test to www.park.test. With `rig->user` set,
 * each leads to a URL of its own. */
static Reply parks_domains(Rig *rig, const Url *url)
{
    if (span_equal(url->host, SPAN("park.test")))
        return (Reply){.status = 301, .location = "http://www.park.test/robots.txt"};
    if (span_equal(url->host, SPAN("www.park.test")))
        return (Reply){.status = 200, .body = "User-agent: *\nDisallow: /\n"};
    if (!span_has_prefix(url->host, SPAN("parked")))
        return (Reply){.status = is_robots(url) ? 404 : 200};
    const char *own = rig_text(rig, "http://park.test/for/%.*s", SPAN_ARGS(url->host));
    return (Reply){.status = 302, .location = rig->user ? own : "http://park.test/robots.txt"};
}

static void add_listed_hosts(Rig *rig, const char *prefix, int count)
{
    for (int i = 0; i < count; i++) {
        const TypedUrl seed = {.url = (char *)rig_text(rig, "http://%s%d.test/", prefix, i)};
        crawl_add_listed_seed(rig->crawl, rig->now, &seed);
    }
}

TEST(politeness, parked_domains_share_the_robots_txt_that_they_redirect_to)
{
    g_autoptr(Rig) rig = rig_new(parks_domains, "http://live.test/");
    rig_start(rig, "");
    add_listed_hosts(rig, "parked", 500);
    g_assert_true(rig_run_until(rig, RIG_START + SECONDS(10)));
    rig_stop(rig);
    g_assert_cmpuint(rig_count(rig, "park.test"), ==, 2);
    g_assert_cmpstr(rig_query(rig, "SELECT count(*) FROM pages WHERE reason = 'robots'"), ==,
                    "500");
}

TEST(politeness, hosts_that_wait_on_another_host_leave_their_places_to_others)
{
    g_autoptr(Rig) rig = rig_new(parks_domains, "http://live.test/");
    rig->user = rig;
    rig_start(rig, "");
    add_listed_hosts(rig, "parked", 500);
    g_assert_false(rig_run_until(rig, RIG_START + SECONDS(10)));
    g_assert_cmpint(crawl_activity(rig->crawl)->active_hosts, <=, 2);

    g_assert_true(rig_run_until(rig, RIG_START + SECONDS(510)));
    rig_stop(rig);
    g_assert_cmpuint(rig_count(rig, "//park.test"), ==, 500);
    g_assert_cmpuint(rig_count(rig, "www.park.test"), ==, 1);
    g_assert_cmpstr(rig_query(rig, "SELECT count(*) FROM pages WHERE reason = 'robots'"), ==,
                    "500");
}
