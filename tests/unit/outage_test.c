/* Outages that last for hours or days, on the virtual clock. */
#include "rig.h"
#include "unit.h"

enum {
    PAGES = 40
};

typedef struct {
    Reply instead; /* what turned pages answer, from `from` until `until` */
    Usec from;
    Usec until;
    const char *prefix; /* of the paths that turn */
} Spell;

#define LIVE "SELECT count(*) FROM pages WHERE status = 200 AND title LIKE 'Page%'"
#define FAILING "SELECT count(*) FROM pages WHERE failing_since IS NOT NULL"
#define CHANGES "SELECT count(*) FROM changes"

/* A quarter of the pages are under /old/. */
static Reply serve(Rig *rig, const Url *url)
{
    const Spell *trouble = rig->user;
    if (span_equal(url->path, SPAN("/robots.txt")))
        return (Reply){.status = 404};
    if (rig->now >= trouble->from && rig->now < trouble->until &&
        span_has_prefix(url->path, span_of(trouble->prefix)) &&
        !span_equal(url->path, SPAN("/notice")))
        return trouble->instead;
    g_autoptr(GString) body = g_string_new(NULL);
    g_string_printf(body, "<title>Page %.*s</title><a href=/>home</a>", SPAN_ARGS(url->path));
    for (int page = 0; url->path.length == 1 && page < PAGES - 1; page++)
        g_string_append_printf(body, "<a href=/%s/%s>x</a>", page % 4 ? "new" : "old",
                               rig_word(rig, page));
    return (Reply){.status = 200, .body = rig_text(rig, "%s", body->str), .wait = MILLISECONDS(5)};
}

static Rig *crawled(Spell *trouble)
{
    Rig *rig = rig_new(serve, "http://a.test/");
    rig->user = trouble;
    rig_crawl(rig, "");
    return rig;
}

static void recrawl_all_at(Rig *rig, Usec when)
{
    rig->now = when;
    rig->recrawl = RECRAWL_DUE | RECRAWL_ALL;
    rig_crawl(rig, "");
}

static void stay_until(Rig *rig, Usec until)
{
    rig->recrawl = RECRAWL_DUE | RECRAWL_FOREVER;
    rig_start(rig, "budget=2000 max-interval=4h");
    g_assert_false(rig_run_until(rig, until));
    rig_kill(rig);
}

static const Reply disguises[] = {
    {.status = 404},
    {.status = 302, .location = "/notice"},
    {.status = 200, .body = "<title>Back soon</title>"},
};

TEST(outage, that_lasts_until_the_next_day_is_confirmed)
{
    for (size_t i = 0; i < G_N_ELEMENTS(disguises); i++) {
        Spell trouble = {disguises[i], RIG_START + DAYS(1), USEC_NEVER, "/"};
        g_autoptr(Rig) rig = crawled(&trouble);
        recrawl_all_at(rig, trouble.from);
        recrawl_all_at(rig, trouble.from + HOURS(2));
        g_assert_cmpstr(rig_query(rig, FAILING), ==, "40");
        g_assert_cmpstr(rig_query(rig, CHANGES), ==, "0");
        recrawl_all_at(rig, trouble.from + DAYS(1));
        g_assert_cmpstr(rig_query(rig, FAILING), ==, "0");
        g_assert_cmpstr(rig_query(rig, LIVE " AND url NOT LIKE '%/notice'"), ==, "0");
    }
}

TEST(outage, is_not_confirmed_by_one_that_ended_long_ago)
{
    Spell trouble = {disguises[0], RIG_START + DAYS(1), RIG_START + DAYS(2), "/"};
    g_autoptr(Rig) rig = crawled(&trouble);
    recrawl_all_at(rig, trouble.from);
    recrawl_all_at(rig, trouble.until);
    trouble.until = USEC_NEVER;
    recrawl_all_at(rig, RIG_START + DAYS(9));
    g_assert_cmpstr(rig_query(rig, LIVE), ==, "40");
}

/* Pages fall due one at a time, so only witnesses can tell. */
TEST(outage, of_some_hours_costs_a_running_recrawl_nothing)
{
    for (size_t i = 0; i < G_N_ELEMENTS(disguises); i++) {
        Spell trouble = {disguises[i], RIG_START + HOURS(5), RIG_START + HOURS(11), "/"};
        g_autoptr(Rig) rig = crawled(&trouble);
        stay_until(rig, trouble.until - MINUTES(1));
        g_assert_cmpstr(rig_query(rig, FAILING), ==, "40");
        stay_until(rig, trouble.until + HOURS(5));
        g_assert_cmpstr(rig_query(rig, FAILING), ==, "0");
        g_assert_cmpstr(rig_query(rig, CHANGES), ==, "0");
    }
}

TEST(outage, is_not_seen_in_a_deleted_section)
{
    Spell trouble = {disguises[0], RIG_START + HOURS(1), USEC_NEVER, "/old/"};
    g_autoptr(Rig) rig = crawled(&trouble);
    recrawl_all_at(rig, trouble.from);
    g_assert_cmpstr(rig_query(rig, CHANGES " WHERE change = 'gone'"), ==, "10");
    g_assert_cmpstr(rig_query(rig, FAILING), ==, "0");
}

TEST(outage, that_begins_late_in_a_pass_is_seen)
{
    Spell trouble = {disguises[0], RIG_START + DAYS(1) + SECONDS(26), USEC_NEVER, "/"};
    g_autoptr(Rig) rig = crawled(&trouble);
    rig->now = RIG_START + DAYS(1);
    rig->recrawl = RECRAWL_DUE | RECRAWL_ALL;
    rig_crawl(rig, "delay=1s");
    g_assert_cmpstr(rig_query(rig, "SELECT (" FAILING ") BETWEEN 10 AND 21"), ==, "1");
    g_assert_cmpstr(rig_query(rig, CHANGES), ==, "0");
}

TEST(outage, survives_a_kill_while_responses_are_held)
{
    Spell trouble = {disguises[2], RIG_START + DAYS(1), USEC_NEVER, "/"};
    g_autoptr(Rig) rig = crawled(&trouble);
    rig->now = trouble.from;
    rig->recrawl = RECRAWL_DUE | RECRAWL_ALL;
    rig_start(rig, "delay=1s");
    g_assert_false(rig_run_until(rig, trouble.from + SECONDS(15)));
    rig_kill(rig);
    g_assert_cmpstr(rig_query(rig, "SELECT count(*) > 5 FROM held_response"), ==, "1");
    rig_crawl(rig, "delay=1s");
    g_assert_cmpstr(rig_query(rig, FAILING), ==, "40");
    g_assert_cmpstr(rig_query(rig, LIVE), ==, "40");
}

static Reply serve_with_empty_start(Rig *rig, const Url *url)
{
    return url->path.length == 1 ? disguises[2] : serve(rig, url);
}

TEST(outage, of_the_start_page_alone_withdraws_the_rest_only_if_it_lasts)
{
    Spell none = {.from = USEC_NEVER};
    g_autoptr(Rig) rig = crawled(&none);
    rig->web = serve_with_empty_start;
    recrawl_all_at(rig, RIG_START + DAYS(1));
    g_assert_cmpstr(rig_query(rig, LIVE), ==, "39");
    recrawl_all_at(rig, RIG_START + DAYS(2));
    g_assert_cmpstr(rig_query(rig, "SELECT url FROM pages"), ==, "http://a.test/");
}

TEST(recrawl, a_killed_pass_of_all_goes_on_where_it_was)
{
    Spell none = {.from = USEC_NEVER};
    g_autoptr(Rig) rig = crawled(&none);
    rig->now += DAYS(1);
    rig->recrawl = RECRAWL_DUE | RECRAWL_ALL;
    g_ptr_array_set_size(rig->log, 0);
    int runs = 0;
    for (bool done = false; !done; runs++) {
        g_assert_cmpint(runs, <, 8);
        rig_start(rig, "delay=1s");
        done = rig_run_until(rig, rig->now + SECONDS(12));
        (done ? rig_stop : rig_kill)(rig);
    }
    g_assert_cmpint(runs, >, 2);
    g_assert_cmpuint(rig->log->len - rig_count(rig, "robots.txt"), <=, PAGES + runs);

    g_ptr_array_set_size(rig->log, 0);
    rig_crawl(rig, "delay=1s");
    g_assert_cmpuint(rig->log->len - rig_count(rig, "robots.txt"), ==, PAGES);
}

/* RIG_START is midnight of 2024-10-04. */
static Reply serve_dated(G_GNUC_UNUSED Rig *rig, const Url *url)
{
    if (span_equal(url->path, SPAN("/robots.txt")))
        return (Reply){.status = 200, .body = "Sitemap: http://a.test/map"};
    if (!span_equal(url->path, SPAN("/map")))
        return (Reply){.status = 200, .body = "Words"};
    return (Reply){.status = 200,
                   .body =
                       "<urlset><url><loc>http://a.test/today</loc><lastmod>2024-10-04</lastmod>"
                       "</url><url><loc>http://a.test/earlier</loc><lastmod>2024-10-03</lastmod>"
                       "</url></urlset>"};
}

TEST(recrawl, a_bare_date_makes_a_page_due_once_when_its_day_is_over)
{
    g_autoptr(Rig) rig = rig_new(serve_dated, "http://a.test/");
    rig->now = RIG_START + HOURS(22);
    rig_crawl(rig, "");
    rig->recrawl = RECRAWL_DUE;
    const guint visits_by_hour[][2] = {{23, 1}, {25, 2}, {26, 2}};
    for (size_t i = 0; i < G_N_ELEMENTS(visits_by_hour); i++) {
        rig->now = RIG_START + HOURS(visits_by_hour[i][0]);
        rig_crawl(rig, "");
        g_assert_cmpuint(rig_count(rig, "/today"), ==, visits_by_hour[i][1]);
    }
    g_assert_cmpuint(rig_count(rig, "/earlier"), ==, 1);
}
