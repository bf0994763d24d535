/* Random sites, failures and restarts, thrown at the core on the virtual clock. */
#include "rig.h"
#include "unit.h"

enum {
    ROUNDS = 40,
    HOSTS = 5,
    PAGES = 14,
    NODES = HOSTS * PAGES,
    MAX_LINKS = 5
};

#define DELAY SECONDS(1)
#define IP_DELAY MILLISECONDS(400)

static const char *const host_names[HOSTS] = {"shared1.test", "shared2.test", "shared3.test",
                                              "d.test", "e.test"};

typedef struct {
    bool redirects; /* to its first link */
    bool forbidden;
    int link_count;
    int links[MAX_LINKS];
} Node;

typedef struct {
    GRand *random;
    double failure_rate;
    Node nodes[NODES];
    int crawl_delays[HOSTS];
} World;

static World world_new(GRand *random, double failure_rate)
{
    World world = {.random = random, .failure_rate = failure_rate};
    for (int host = 0; host < HOSTS; host++)
        world.crawl_delays[host] = g_rand_int_range(random, 0, 4);
    for (int i = 0; i < NODES; i++) {
        Node *node = &world.nodes[i];
        node->redirects = i % PAGES != 0 && g_rand_double(random) < 0.15;
        node->forbidden = i % PAGES != 0 && g_rand_double(random) < 0.1;
        node->link_count = node->redirects ? 1 : g_rand_int_range(random, 1, MAX_LINKS + 1);
        for (int link = 0; link < node->link_count; link++)
            node->links[link] = g_rand_int_range(random, 0, NODES);
    }
    return world;
}

static const char *url_of(Rig *rig, int node)
{
    return rig_text(rig, "http%s://%s/%d.html", node % 3 ? "" : "s", host_names[node / PAGES],
                    node);
}

static int host_index(const char *name, size_t length)
{
    int host = 0;
    while (host < HOSTS - 1 && !span_equal(span_of(host_names[host]), (Span){name, length}))
        host++;
    return host;
}

static Reply robots_reply(Rig *rig, const World *world, int host)
{
    g_autoptr(GString) file = g_string_new("User-agent: *\n");
    g_string_append_printf(file, "Crawl-delay: %d\n", world->crawl_delays[host]);
    for (int node = host * PAGES; node < (host + 1) * PAGES; node++)
        if (world->nodes[node].forbidden)
            g_string_append_printf(file, "Disallow: /%d.html\n", node);
    return (Reply){.status = 200, .body = rig_text(rig, "%s", file->str)};
}

static Reply page_reply(Rig *rig, const Node *node)
{
    if (node->redirects)
        return (Reply){.status = 302, .location = url_of(rig, node->links[0])};
    g_autoptr(GString) body = g_string_new(NULL);
    for (int link = 0; link < node->link_count; link++)
        g_string_append_printf(body, "<a href=\"%s\">x</a>", url_of(rig, node->links[link]));
    return (Reply){.status = 200, .body = rig_text(rig, "%s", body->str)};
}

static Reply serve(Rig *rig, const Url *url)
{
    static const Reply failures[] = {
        {.failure = REASON_RESET},
        {.failure = REASON_TIMEOUT},
        {.failure = REASON_CONNECT},
        {.status = 500},
        {.status = 503},
        {.status = 429, .retry_after = "7"},
        {.status = 503, .retry_after = "600"},
    };
    World *world = rig->user;
    Reply reply;
    if (g_rand_double(world->random) < world->failure_rate)
        reply = failures[g_rand_int_range(world->random, 0, G_N_ELEMENTS(failures))];
    else if (span_equal(url->path, SPAN("/robots.txt")))
        reply = robots_reply(rig, world, host_index(url->host.data, url->host.length));
    else
        reply = page_reply(rig, &world->nodes[g_ascii_strtoll(url->path.data + 1, NULL, 10)]);
    reply.connect = MILLISECONDS(g_rand_int_range(world->random, 0, 300));
    reply.wait = MILLISECONDS(g_rand_int_range(world->random, 1, 2500));
    return reply;
}

/* A kill can make us forget only what we were told in its last moment. */
static bool was_remembered(const Logged *answer, const GArray *kills)
{
    for (guint i = 0; i < kills->len; i++) {
        const Usec since = g_array_index(kills, Usec, i) - answer->answered_at;
        if (since >= 0 && since <= MILLISECONDS(20))
            return false;
    }
    return true;
}

static void check_pair(const World *world, const Logged *earlier, const Logged *later,
                       const Logged *previous, const GArray *kills)
{
    if (memcmp(&earlier->address, &later->address, sizeof(Address)) == 0)
        g_assert_cmpint(later->sent_at - earlier->sent_at, >=, IP_DELAY);
    if (!g_str_equal(earlier->host, later->host))
        return;
    g_assert_cmpint(later->sent_at - earlier->sent_at, >=, DELAY);
    /* A request that was already connecting cannot be called back. */
    if (earlier->answered_at > later->sent_at - MILLISECONDS(300) ||
        !was_remembered(earlier, kills))
        return;
    g_assert_cmpint(later->sent_at, >=, earlier->answered_at + earlier->retry_after);
    if (earlier->status == 200 && strstr(earlier->url, "robots.txt"))
        g_assert_cmpint(later->sent_at - previous->sent_at, >=,
                        SECONDS(world->crawl_delays[host_index(later->host, strlen(later->host))]));
}

static void check_politeness(const Rig *rig, const World *world, const GArray *kills)
{
    for (guint i = 0; i < rig->log->len; i++) {
        const Logged *request = rig_logged(rig, i);
        const char *file = strrchr(request->url, '/') + 1;
        if (g_ascii_isdigit(file[0]))
            g_assert_false(world->nodes[g_ascii_strtoll(file, NULL, 10)].forbidden);
        const Logged *previous = NULL;
        for (guint j = i; j-- > 0;) {
            const Logged *earlier = rig_logged(rig, j);
            if (!previous && g_str_equal(earlier->host, request->host))
                previous = earlier;
            check_pair(world, earlier, request, previous, kills);
        }
    }
}

static void check_bookkeeping(Rig *rig)
{
    g_assert_cmpstr(rig_query(rig, "SELECT url FROM pages WHERE state != 'fetched'"
                                   " AND reason IS NULL OR state = 'fetched' AND status IS NULL"),
                    ==, "");
    g_assert_cmpstr(rig_query(rig, "SELECT state, reason, status, count FROM tally"
                                   " WHERE count != 0 ORDER BY 1, 2, 3"),
                    ==,
                    rig_query(rig, "SELECT state, coalesce(reason, ''), coalesce(status, 0),"
                                   " count(*) FROM url LEFT JOIN response USING (id)"
                                   " GROUP BY 1, 2, 3 ORDER BY 1, 2, 3"));
    g_assert_cmpstr(rig_query(rig, "SELECT host, pages, queued FROM hosts ORDER BY 1"), ==,
                    rig_query(rig, "SELECT host, sum(state = 'fetched'), sum(state = 'queued')"
                                   " FROM pages GROUP BY 1 ORDER BY 1"));
    g_assert_cmpstr(rig_query(rig, "SELECT value FROM meta WHERE key = 'links'"), ==,
                    rig_query(rig, "SELECT count(*) FROM links"));
}

/* The fewest clicks to each node, by Bellman and Ford; NODES where none lead. */
static void true_depths(const World *world, int max_depth, int *depths)
{
    for (int i = 0; i < NODES; i++)
        depths[i] = i == 0 ? 0 : NODES;
    for (int pass = 0; pass < NODES; pass++) {
        for (int i = 0; i < NODES; i++) {
            const Node *node = &world->nodes[i];
            for (int link = 0;
                 link < node->link_count && !node->forbidden && depths[i] <= max_depth; link++)
                depths[node->links[link]] =
                    MIN(depths[node->links[link]], depths[i] + !node->redirects);
        }
    }
}

static void check_exactness(Rig *rig, const World *world, int max_depth)
{
    int depths[NODES];
    true_depths(world, max_depth, depths);
    for (int i = 0; i < NODES; i++) {
        const char *reason = world->nodes[i].forbidden ? "robots" : "";
        const char *expected =
            rig_text(rig, "%d|%s", depths[i], depths[i] > max_depth ? "depth" : reason);
        const char *sql =
            rig_text(rig, "SELECT depth, reason FROM pages WHERE url = '%s'", url_of(rig, i));
        g_assert_cmpstr(rig_query(rig, sql), ==, depths[i] == NODES ? "" : expected);
    }
    g_assert_cmpstr(rig_query(rig, "SELECT url FROM pages WHERE state = 'queued'"), ==, "");
}

static void run_with_restarts(Rig *rig, GRand *random, const char *options, GArray *kills)
{
    rig_start(rig, options);
    while (!rig_run_until(rig, rig->now + MILLISECONDS(g_rand_int_range(random, 1, 20000)))) {
        g_assert_cmpint(rig->now - RIG_START, <, HOURS(5));
        if (g_rand_boolean(random)) {
            g_array_append_val(kills, rig->now);
            rig_kill(rig);
        } else {
            rig_stop(rig);
        }
        rig->now += MILLISECONDS(g_rand_int_range(random, 0, 300));
        rig_start(rig, options);
    }
    rig_stop(rig);
}

static void play_round(guint32 seed, double failure_rate)
{
    g_test_message("seed %u", seed);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    World world = world_new(random, failure_rate);
    g_autoptr(Rig) rig = rig_new(serve, "https://shared1.test/0.html");
    rig->user = &world;
    const int max_depth = g_rand_int_range(random, 2, 9);
    const char *options =
        rig_text(rig, "scope=any ip-delay=400ms max-depth=%d host-connections=%d strategy=%s",
                 max_depth, g_rand_int_range(random, 1, 4), strategy_names[seed % 5]);

    g_autoptr(GArray) kills = g_array_new(FALSE, FALSE, sizeof(Usec));
    run_with_restarts(rig, random, options, kills);
    check_politeness(rig, &world, kills);
    check_bookkeeping(rig);
    if (failure_rate == 0)
        check_exactness(rig, &world, max_depth);
}

TEST(crawl_property, restarts_change_no_result_in_any_order)
{
    for (guint32 seed = 1; seed <= ROUNDS; seed++)
        play_round(seed, 0);
}

TEST(crawl_property, no_request_is_early_or_forbidden_whatever_fails)
{
    for (guint32 seed = 1; seed <= ROUNDS; seed++)
        play_round(1000 + seed, seed % 4 ? 0.15 : 0.6);
}
