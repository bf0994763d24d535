/* Weeks of `recrawl --forever` on the virtual clock. */
#include "rig.h"
#include "unit.h"

enum {
    PAGES = 60
};

typedef struct {
    Usec down_from; /* of b.test */
    bool network_down;
} Weather;

/* Every page links home, and home to all. Home and /fast/ change every six hours; the rest never.
 */
static Reply serve(Rig *rig, const Url *url)
{
    const Weather *weather = rig->user;
    if (weather->network_down || (url->host.data[0] == 'b' && rig->now >= weather->down_from))
        return (Reply){.failure = REASON_CONNECT};
    if (span_equal(url->path, SPAN("/robots.txt")))
        return (Reply){.status = 404};
    const bool home = url->path.length == 1;
    const bool changes = home || span_has_prefix(url->path, SPAN("/fast/"));
    const char *word = rig_word(rig, changes ? rig->now / HOURS(6) : 0);
    g_autoptr(GString) body = g_string_new(NULL);
    g_string_printf(body, "<script>%u</script><a href=/>%s</a>", rig->log->len, word);
    for (int page = 0; home && url->host.data[0] == 'a' && page < PAGES; page++)
        g_string_append_printf(body, "<a href=/%s/%s>x</a>", page % 6 ? "still" : "fast",
                               rig_word(rig, page));
    return (Reply){.status = 200, .body = rig_text(rig, "%s", body->str), .wait = MILLISECONDS(5)};
}

static Rig *crawled(Weather *weather)
{
    Rig *rig = rig_new(serve, "http://a.test/ http://b.test/");
    rig->user = weather;
    rig_crawl(rig, "");
    g_ptr_array_set_size(rig->log, 0);
    rig->recrawl = RECRAWL_DUE | RECRAWL_FOREVER;
    return rig;
}

/* With a kill every few days. */
static void stay(Rig *rig, int days, const char *options)
{
    for (const Usec end = rig->now + DAYS(days); rig->now < end;) {
        rig_start(rig, options);
        g_assert_false(rig_run_until(rig, MIN(end, rig->now + DAYS(3) + SECONDS(17))));
        rig_kill(rig);
    }
}

TEST(recrawl, spends_its_budget_where_it_counts)
{
    Weather weather = {.down_from = USEC_NEVER};
    g_autoptr(Rig) rig = crawled(&weather);
    stay(rig, 60, "budget=100");
    const guint visits = rig->log->len - rig_count(rig, "robots.txt");
    g_assert_cmpuint(visits, <=, 100 * 60 + 5);
    const guint fast = rig_count(rig, "/fast/") / (PAGES / 6);
    const guint still = rig_count(rig, "/still/") / (PAGES - PAGES / 6);
    const guint home = visits - rig_count(rig, "/fast/") - rig_count(rig, "/still/");
    g_assert_cmpuint(still, >=, 2);
    g_assert_cmpuint(fast, >, 2 * still);
    g_assert_cmpuint(home, >, 2 * fast);

    g_assert_cmpstr(rig_query(rig, "SELECT count(*) FROM changes WHERE url LIKE '%/still/%'"), ==,
                    "0");
    g_assert_cmpstr(rig_query(rig, "SELECT DISTINCT change FROM changes"), ==, "modified");
    g_assert_cmpstr(rig_query(rig, "SELECT rate BETWEEN 3 AND 12 FROM revisit WHERE id = 1"), ==,
                    "1");
}

TEST(recrawl, keeps_the_database_bounded)
{
    Weather weather = {.down_from = USEC_NEVER};
    g_autoptr(Rig) rig = crawled(&weather);
    stay(rig, 100, "budget=50");
    g_assert_cmpstr(rig_query(rig, "SELECT count(*) < 60 FROM anchor"), ==, "1");
    g_assert_cmpstr(rig_query(rig, "SELECT count(*) FROM links WHERE anchor = ''"), ==, "0");
    g_assert_cmpstr(rig_query(rig, "SELECT count(*) <= 31 * 4 FROM change WHERE url = 1"), ==, "1");
}

TEST(recrawl, a_host_that_is_long_dead_is_gone)
{
    Weather weather = {.down_from = RIG_START + HOURS(1)};
    g_autoptr(Rig) rig = crawled(&weather);
    const char *gone = "SELECT url FROM changes WHERE change = 'gone'";
    stay(rig, 10, "budget=200");
    g_assert_cmpstr(rig_query(rig, gone), ==, "");
    stay(rig, 20, "budget=200");
    g_assert_cmpstr(rig_query(rig, gone), ==, "http://b.test/");

    weather.down_from = USEC_NEVER;
    stay(rig, 10, "budget=200");
    g_assert_cmpstr(rig_query(rig, "SELECT status FROM pages WHERE url = 'http://b.test/'"), ==,
                    "200");
}

TEST(recrawl, an_outage_of_our_own_erases_nothing)
{
    Weather weather = {.down_from = USEC_NEVER};
    g_autoptr(Rig) rig = crawled(&weather);
    const char *all = "SELECT url, state, status, (SELECT count(*) FROM links) FROM pages";
    const char *before = rig_query(rig, all);
    weather.network_down = true;
    stay(rig, 40, "budget=100");
    g_assert_cmpuint(rig->log->len, >, 40);
    g_assert_cmpstr(rig_query(rig, all), ==, before);
    g_assert_cmpstr(rig_query(rig, "SELECT * FROM changes"), ==, "");
}
