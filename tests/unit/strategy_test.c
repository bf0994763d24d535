/* The order in which each strategy crawls one small site. */
#include "rig.h"
#include "unit.h"

/* Each page is one letter, and links to those of its entry. */
static Reply serve(Rig *rig, const Url *url)
{
    const char *const *site = rig->user;
    if (url->path.length != 2)
        return (Reply){.status = 404};
    g_autoptr(GString) body = g_string_new(NULL);
    for (const char *const *page = site; *page; page++)
        for (const char *link = *page + 2; (*page)[0] == url->path.data[1] && *link; link++)
            g_string_append_printf(body, "<a href=/%c>x</a>", *link);
    return (Reply){.status = 200, .body = rig_text(rig, "%s", body->str)};
}

static const char *order_of(Rig *rig)
{
    g_autoptr(GString) order = g_string_new(NULL);
    for (guint i = 1; i < rig->log->len; i++)
        g_string_append(order, strrchr(rig_logged(rig, i)->url, '/') + 1);
    return rig_text(rig, "%s", order->str);
}

static const char *const site[] = {"a:bcde", "b:eddddf", "c:g", "d:eh", "e:i", NULL};

static void check_order(const char *strategy, const char *expected)
{
    g_autoptr(Rig) whole = rig_new(serve, "http://a.test/a");
    whole->user = (void *)site;
    rig_crawl(whole, rig_text(whole, "strategy=%s", strategy));
    g_assert_cmpstr(order_of(whole), ==, expected);

    /* A budget that is raised a page at a time gives the same order. */
    g_autoptr(Rig) stepped = rig_new(serve, "http://a.test/a");
    stepped->user = (void *)site;
    for (size_t pages = 1; pages <= strlen(expected); pages++)
        rig_crawl(stepped, rig_text(stepped, "strategy=%s max-pages=%zu", strategy, pages));
    g_assert_cmpstr(order_of(stepped), ==, expected);
}

TEST(strategy, each_has_its_order)
{
    check_order("bfs", "abcdefghi");
    check_order("dfs", "aeidhcgbf");
    check_order("indegree", "abdecfhig");
    check_order("opic", "abdeicghf");
}

/* After the first of b and c, one old URL and one new one are waiting. A draw at each pop takes the
 * new one half of the time; a priority drawn on arrival would take it two times in three. */
TEST(strategy, random_draws_evenly_at_each_pop)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    enum {
        DRAWS = 20000
    };
    int newer_first = 0;
    for (int i = 0; i < DRAWS; i++) {
        const double b = strategy_first_rank(STRATEGY_RANDOM, &(FoundLink){0}, random);
        const double c = strategy_first_rank(STRATEGY_RANDOM, &(FoundLink){0}, random);
        const FoundLink later = {.clock = MIN(b, c)};
        newer_first += strategy_first_rank(STRATEGY_RANDOM, &later, random) < MAX(b, c);
    }
    g_assert_cmpfloat_with_epsilon((double)newer_first / DRAWS, 0.5, 0.02);
}
