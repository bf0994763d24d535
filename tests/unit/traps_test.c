/* Traps of many shapes end by themselves, and large real sites do not. */
#include "rig.h"
#include "unit.h"

enum {
    TRAP_BUDGET = 1000
};

static Reply page(const char *body)
{
    return (Reply){.status = 200, .body = body, .wait = MILLISECONDS(1)};
}

static int64_t number_after(const Url *url, const char *mark)
{
    const char *found = strstr(url_target(url).data, mark);
    return found ? g_ascii_strtoll(found + strlen(mark), NULL, 10) : 0;
}

static Reply months_and_days(Rig *rig, const Url *url)
{
    static const char *const names[] = {"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                        "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
    const int year = (int)number_after(url, "/y");
    const int month = ABS((int)number_after(url, "/m"));
    const int index = year * 12 + month;
    g_autoptr(GString) body = g_string_new(NULL);
    g_string_printf(body, "<h1>%s %d</h1>No events.", names[month], year);
    for (int step = -1; step <= 1; step++)
        g_string_append_printf(body, "<a href=/y%d/m%d>%s</a>", (index + step) / 12,
                               (index + step) % 12, names[ABS(index + step) % 12]);
    for (int day = 1; day <= 28; day++)
        g_string_append_printf(body, "<a href=/y%d/m%d/d%d>%d</a>", year, month, day, day);
    return page(rig_text(rig, "%s", body->str));
}

static Reply two_patterns_feeding_each_other(Rig *rig, const Url *url)
{
    return page(rig_text(rig, "<a href=/%s?n=%d>on</a>", url->path.data[1] == 'a' ? "b" : "a",
                         (int)number_after(url, "n=") + 1));
}

static Reply facets_that_echo(Rig *rig, const Url *url)
{
    const char *chosen = url->query.data ? url->query.data : "";
    g_autoptr(GString) body = g_string_new(NULL);
    g_string_printf(body, "<title>Shop %s</title><p>Filtered by %s</p>", chosen, chosen);
    for (int filter = 0; filter < 12; filter++) {
        const char *name = rig_word(rig, 100 + filter);
        if (!strstr(chosen, name))
            g_string_append_printf(body, "<a href='?%s%s%s=1'>%s</a>", chosen, chosen[0] ? "&" : "",
                                   name, name);
    }
    return page(rig_text(rig, "%s", body->str));
}

static Reply unknown_session_in_the_path(Rig *rig, G_GNUC_UNUSED const Url *url)
{
    const guint32 token = rig->log->len * 2654435761U;
    return page(rig_text(rig, "Hello <a href=/%08x%08x/home>home</a>", token, ~token));
}

static Reply branching_subdomains(Rig *rig, const Url *url)
{
    g_autoptr(GString) body = g_string_new(NULL);
    g_string_printf(body, "Welcome to %.*s", SPAN_ARGS(url->host));
    for (guint i = 0; i < 10; i++)
        g_string_append_printf(body, "<a href=http://%s.a.test/>more</a>",
                               rig_word(rig, rig->log->len * 100 + rig->now % 1000003 * 10 + i));
    return page(rig_text(rig, "%s", body->str));
}

static void check_trap(RigWebFn *web, const char *seed, const char *options)
{
    g_autoptr(Rig) rig = rig_new(web, seed);
    rig_start(rig, rig_text(rig, "delay=10ms max-pages=3000 %s", options));
    g_assert_true(rig_run_until(rig, RIG_START + DAYS(1)));
    rig_stop(rig);
    g_assert_cmpuint(rig->log->len, <=, TRAP_BUDGET);
    const char *cut = rig_query(rig, "SELECT count(*) FROM pages WHERE reason = 'trap'");
    g_assert_cmpstr(cut, !=, "0");
    g_assert_cmpstr(rig_query(rig, "SELECT sum(cut) FROM traps"), ==, cut);
}

TEST(traps, a_calendar_of_months_and_days_ends)
{
    check_trap(months_and_days, "http://a.test/y2027/m0", "");
}

TEST(traps, facets_that_name_their_filters_end)
{
    check_trap(facets_that_echo, "http://a.test/shop", "");
}

TEST(traps, an_unknown_session_id_ends)
{
    check_trap(unknown_session_in_the_path, "http://a.test/", "");
}

TEST(traps, branching_subdomains_end)
{
    check_trap(branching_subdomains, "http://a.test/", "scope=domain ip-delay=0");
}

TEST(traps, two_patterns_that_feed_each_other_end)
{
    check_trap(two_patterns_feeding_each_other, "http://a.test/a?n=1", "");
}

/* Nothing in it differs in more than digits, but each list leads out of its pattern. */
static Reply catalogue(Rig *rig, const Url *url)
{
    const int list = (int)number_after(url, "page=");
    g_autoptr(GString) body = g_string_new("Catalogue ");
    for (int item = 0; list > 0 && item < 3; item++)
        g_string_append_printf(body, "<a href=/item?id=%d>%d</a>", list * 3 + item, item);
    if (list > 0 && list < 2500)
        g_string_append_printf(body, "<a href=/list?page=%d>next</a>", list + 1);
    return page(rig_text(rig, "%s", body->str));
}

TEST(traps, a_catalogue_of_numbers_is_crawled_whole)
{
    g_autoptr(Rig) rig = rig_new(catalogue, "http://a.test/list?page=1");
    rig_crawl(rig, "delay=0");
    g_assert_cmpstr(rig_query(rig, "SELECT state, count(*) FROM pages GROUP BY 1"), ==,
                    "fetched|10000");
}
