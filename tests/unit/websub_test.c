/* Subscriptions over days, on the virtual clock. */
#include "crawl/websub/callbacks.h"
#include "rig.h"
#include "unit.h"

#define TOPIC "http://a.test/"

typedef struct {
    int hub_status;
    bool names_hub;
    Usec page_wait;
    const char *token;
    const char *secret;
    const char *mode;
} World;

static void read_form(Rig *rig, World *world)
{
    g_autoptr(GHashTable) form =
        g_uri_parse_params(rig->request->form, -1, "&", G_URI_PARAMS_WWW_FORM, NULL);
    const char *callback = g_hash_table_lookup(form, "hub.callback");
    world->token = rig_text(rig, "%s", strrchr(callback, '/') + 1);
    world->mode = rig_text(rig, "%s", (const char *)g_hash_table_lookup(form, "hub.mode"));
    const char *secret = g_hash_table_lookup(form, "hub.secret");
    if (secret)
        world->secret = rig_text(rig, "%s", secret);
}

static Reply serve(Rig *rig, const Url *url)
{
    World *world = rig->user;
    if (rig->request->form) {
        read_form(rig, world);
        return (Reply){.status = world->hub_status};
    }
    if (span_equal(url->path, SPAN("/robots.txt")))
        return (Reply){.status = 404};
    return (Reply){.status = 200,
                   .body = world->names_hub ? "<link rel=hub href=https://hub.test/>" : "",
                   .wait = world->page_wait};
}

static void wait_for(Rig *rig, Usec time)
{
    g_assert_false(rig_run_until(rig, rig->now + time));
}

static Rig *called_once(World *world)
{
    Rig *rig = rig_new(serve, TOPIC);
    rig->user = world;
    world->names_hub = true;
    rig_crawl(rig, "");
    g_ptr_array_set_size(rig->log, 0);
    rig->recrawl = RECRAWL_DUE | RECRAWL_FOREVER;
    rig->websub = "http://me.test/";
    rig_start(rig, "");
    wait_for(rig, SECONDS(5));
    g_assert_cmpuint(rig_count(rig, "hub.test"), ==, 1);
    return rig;
}

static bool verify(Rig *rig, Usec lease)
{
    const World *world = rig->user;
    return callbacks_verify(rig->features.subscriptions, rig->now, world->token, TOPIC, lease);
}

static bool notify(Rig *rig)
{
    const World *world = rig->user;
    g_autofree char *digits = g_compute_hmac_for_string(
        G_CHECKSUM_SHA256, (const guchar *)world->secret, strlen(world->secret), "news", -1);
    return callbacks_notify(rig->features.subscriptions, rig->now, world->token,
                            rig_text(rig, "sha256=%s", digits), SPAN("news"));
}

static guint visits(const Rig *rig)
{
    return rig_count(rig, "a.test") - rig_count(rig, "robots.txt");
}

TEST(websub, renews_before_the_lease_ends)
{
    World world = {.hub_status = 202};
    g_autoptr(Rig) rig = called_once(&world);
    for (guint calls = 1; calls < 20; calls++) {
        g_assert_true(verify(rig, HOURS(4)));
        wait_for(rig, HOURS(2));
        g_assert_cmpuint(rig_count(rig, "hub.test"), ==, calls);
        wait_for(rig, MINUTES(61));
        g_assert_cmpuint(rig_count(rig, "hub.test"), ==, calls + 1);
    }
}

TEST(websub, backs_off_from_a_hub_that_does_not_verify)
{
    static const int statuses[] = {202, 400, 503};
    for (size_t i = 0; i < G_N_ELEMENTS(statuses); i++) {
        World world = {.hub_status = statuses[i]};
        g_autoptr(Rig) rig = called_once(&world);
        wait_for(rig, DAYS(10));
        /* Nine waits double from five minutes, in 43 hours; eight of a day follow. */
        g_assert_cmpuint(rig_count(rig, "hub.test"), ==, 1 + 9 + 8);
    }
}

TEST(websub, asks_no_more_after_a_denial)
{
    World world = {.hub_status = 202};
    g_autoptr(Rig) rig = called_once(&world);
    g_assert_true(callbacks_deny(rig->features.subscriptions, world.token, TOPIC, NULL));
    wait_for(rig, DAYS(10));
    g_assert_cmpuint(rig_count(rig, "hub.test"), ==, 1);
    g_assert_false(verify(rig, HOURS(1)));
}

TEST(websub, a_flood_of_notices_is_bounded_and_the_last_is_served)
{
    World world = {.hub_status = 202};
    g_autoptr(Rig) rig = called_once(&world);
    g_assert_true(verify(rig, DAYS(1)));
    for (int second = 0; second < 590; second += 5) {
        g_assert_true(notify(rig));
        wait_for(rig, SECONDS(5));
    }
    g_assert_cmpuint(visits(rig), ==, 3 + 9);
    wait_for(rig, HOURS(1));
    g_assert_cmpuint(visits(rig), ==, 3 + 9 + 1);
}

TEST(websub, a_notice_during_a_visit_brings_another)
{
    World world = {.hub_status = 202};
    g_autoptr(Rig) rig = called_once(&world);
    g_assert_true(verify(rig, DAYS(1)));
    world.page_wait = SECONDS(20);
    g_assert_true(notify(rig));
    wait_for(rig, SECONDS(10));
    g_assert_true(notify(rig));
    wait_for(rig, HOURS(1));
    g_assert_cmpuint(visits(rig), ==, 2);
}

static Rig *leaving(World *world)
{
    Rig *rig = called_once(world);
    g_assert_true(verify(rig, HOURS(1)));
    world->names_hub = false;
    g_assert_true(notify(rig));
    g_assert_false(callbacks_verify_leaving(rig->features.subscriptions, world->token, TOPIC));
    wait_for(rig, MINUTES(46));
    g_assert_cmpstr(world->mode, ==, "unsubscribe");
    return rig;
}

TEST(websub, a_hub_that_is_no_longer_named_is_asked_once_to_unsubscribe)
{
    World world = {.hub_status = 202};
    g_autoptr(Rig) rig = leaving(&world);
    g_assert_true(callbacks_verify_leaving(rig->features.subscriptions, world.token, TOPIC));
    g_assert_false(verify(rig, HOURS(1)));
    g_assert_false(notify(rig));
    wait_for(rig, DAYS(1));
    g_assert_cmpuint(rig_count(rig, "hub.test"), ==, 2);
    g_assert_false(callbacks_verify_leaving(rig->features.subscriptions, world.token, TOPIC));
}

TEST(websub, a_hub_that_is_named_again_is_subscribed_at_again)
{
    World world = {.hub_status = 202};
    g_autoptr(Rig) rig = leaving(&world);
    world.names_hub = true;
    const Url topic = url_view(SPAN(TOPIC));
    g_assert_true(recrawl_make_due(rig->features.recrawl, &topic));
    wait_for(rig, MINUTES(5));
    g_assert_cmpstr(world.mode, ==, "subscribe");
    g_assert_true(verify(rig, HOURS(1)));
}
