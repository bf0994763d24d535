#include "crawl/recrawl/host_watch.h"

#include "store/recrawl/turn.h"

#define ROUND_INTERVAL SECONDS(1)
/* A host that stays busy gets its verdict after this long, or with MAX_TROUBLE pages in doubt. */
#define MAX_HOLD HOURS(1)

enum {
    MAX_TROUBLE = 1000,
    WITNESSES = 5,
    /* An outage may begin when most pages have been visited. It then shows as a streak at the end.
     */
    SUSPECT_STREAK = 10,
    HOSTS_PER_STEP = 200,
    RELEASES_PER_STEP = 20,
};

typedef enum {
    STAGE_COUNTING,
    STAGE_HEARING, /* witnesses have been called */
    STAGE_RELEASING,
} Stage;

/* The visits to one host since its last verdict. */
typedef struct {
    HostId host;
    char *name;
    char *origin; /* where witnesses are sought */
    Stage stage;
    Usec troubled_at; /* of the first visit that was not fine; 0 if all were */
    int64_t fine;
    int64_t failed;
    int64_t held;
    int64_t streak;          /* of the latest visits, how many in a row were not fine */
    Turn failure;            /* the latest */
    uint64_t last_signature; /* with the next, the Turn last seen by host_watch_is_echo() */
    uint64_t last_was;

    UrlId witnesses[WITNESSES]; /* each becomes 0 when its visit is over */
    int64_t called;
    int64_t heard;
    int64_t candidates;    /* the pages that the witnesses were picked from */
    int64_t turned_before; /* with the next, the Evidence before the witnesses */
    int64_t troubled_before;
} Window;

struct HostWatch {
    Db *db;
    GHashTable *by_host;
    GQueue windows; /* gone through in rounds, from the head */
    guint left_in_round;
    Usec next_round;
};

static void window_free(gpointer pointer)
{
    Window *window = pointer;
    g_free(window->name);
    g_free(window->origin);
    g_free(window);
}

static Window *window_of(HostWatch *watch, HostId host, const Url *url)
{
    Window *window = g_hash_table_lookup(watch->by_host, GUINT_TO_POINTER(host));
    if (window)
        return window;
    window = g_new(Window, 1);
    *window = (Window){.host = host, .name = span_dup(url->host), .origin = span_dup(url->origin)};
    g_hash_table_insert(watch->by_host, GUINT_TO_POINTER(host), window);
    g_queue_push_tail(&watch->windows, window);
    return window;
}

static void take_up_host(HostId host, Span text, void *user)
{
    HostWatch *watch = user;
    const Url url = url_view(text);
    window_of(watch, host, &url)->troubled_at = watch->next_round;
}

HostWatch *host_watch_new(Db *db, Usec now)
{
    HostWatch *watch = g_new(HostWatch, 1);
    *watch = (HostWatch){
        .db = db,
        .by_host = g_hash_table_new_full(NULL, NULL, NULL, window_free),
        .next_round = now + ROUND_INTERVAL,
    };
    held_each_host(db, take_up_host, watch);
    return watch;
}

void host_watch_free(HostWatch *watch)
{
    g_queue_clear(&watch->windows);
    g_hash_table_unref(watch->by_host);
    g_free(watch);
}

static Window *note_visit(HostWatch *watch, const WatchedVisit *visit, bool is_fine)
{
    Window *window = window_of(watch, visit->host, visit->url);
    if (!is_fine && !window->troubled_at)
        window->troubled_at = visit->now;
    window->streak = is_fine ? 0 : window->streak + 1;
    for (size_t i = 0; i < WITNESSES; i++) {
        if (window->witnesses[i] == visit->id) {
            window->witnesses[i] = 0;
            window->heard++;
        }
    }
    return window;
}

void host_watch_note_fine(HostWatch *watch, const WatchedVisit *visit)
{
    note_visit(watch, visit, true)->fine++;
    Failing failing;
    if (failing_read(watch->db, visit->id, &failing))
        outages_end(watch->db, visit->host);
}

void host_watch_note_failure(HostWatch *watch, const WatchedVisit *visit, const Failing *failing)
{
    Window *window = note_visit(watch, visit, false);
    window->failed++;
    g_strlcpy(window->failure.cause, failing->cause, sizeof window->failure.cause);
}

bool host_watch_is_echo(HostWatch *watch, const WatchedVisit *visit, const Turn *turn)
{
    Window *window = window_of(watch, visit->host, visit->url);
    Outage outage;
    const bool is_echo =
        (turn->signature == window->last_signature && turn->was != window->last_was) ||
        held_has_signature(watch->db, visit->host, turn->signature) ||
        (outages_read(watch->db, visit->host, &outage) && outage.turn.signature == turn->signature);
    window->last_signature = turn->signature;
    window->last_was = turn->was;
    return is_echo;
}

/* Whether the visit meets an outage that is known already, and so needs no verdict of its own. */
static bool meets_known_outage(Db *db, const WatchedVisit *visit, const Turn *turn, Outage *outage)
{
    Failing failing;
    return outages_read(db, visit->host, outage) && outage->turn.signature == turn->signature &&
           (visit->now - outage->seen_at < OUTAGE_CONFIRMED_AFTER ||
            failing_read(db, visit->id, &failing));
}

/* An outage of failures or refusals (signature 0) is never confirmed: unlike a 404 or a new page, a
 * timeout gives nothing to store in place of the copy. */
static void see_outage(Db *db, HostId host, Outage *outage, Usec now)
{
    outage->seen_at = now;
    outage->is_confirmed = outage->turn.signature && now - outage->since >= OUTAGE_CONFIRMED_AFTER;
    outages_write(db, host, outage);
}

bool host_watch_hold(HostWatch *watch, const WatchedVisit *visit, const Turn *turn,
                     const Response *response)
{
    Outage outage;
    if (!meets_known_outage(watch->db, visit, turn, &outage)) {
        note_visit(watch, visit, false)->held++;
        held_add(watch->db, visit->id, visit->host, turn, response, visit->now);
        return true;
    }
    see_outage(watch->db, visit->host, &outage, visit->now);
    if (outage.is_confirmed)
        return false;
    const Failing failing = turn_as_failing(turn, response->status, visit->now);
    failing_write(watch->db, visit->id, &failing);
    return true;
}

/* The evidence against a host. */
typedef struct {
    int64_t turned;   /* the pages that turned alike */
    int64_t troubled; /* those, and the others that were not fine */
    bool holds_any;
    bool holds_sitemaps;
    Turn turn;
} Evidence;

/* A site that is down may answer 502 here and 404 there, so the two add up if no page is fine. */
static Evidence weigh(Db *db, const Window *window)
{
    const HeldCount held = held_count(db, window->host);
    return (Evidence){
        .turned = window->fine == 0 ? window->failed + held.alike : MAX(window->failed, held.alike),
        .troubled = window->failed + held.pages,
        .holds_any = held.pages + held.sitemaps > 0,
        .holds_sitemaps = held.sitemaps > 0,
        .turn = window->failed > held.alike ? window->failure : held.turn,
    };
}

static bool is_suspect(const Window *window, const Evidence *evidence)
{
    return 2 * evidence->turned > evidence->troubled + window->fine ||
           MIN(window->streak, evidence->turned) >= SUSPECT_STREAK ||
           (evidence->holds_sitemaps && window->fine == 0);
}

static void declare_outage(Db *db, HostId host, const Turn *turn, Usec now)
{
    Outage outage;
    if (!outages_read(db, host, &outage) || outage.is_confirmed ||
        outage.turn.signature != turn->signature)
        outage.since = now;
    outage.turn = *turn;
    see_outage(db, host, &outage, now);
    if (!outage.is_confirmed)
        held_reject(db, host);
}

static void conclude(Db *db, Window *window, const Evidence *evidence, bool is_outage, Usec now)
{
    if (is_outage)
        declare_outage(db, window->host, &evidence->turn, now);
    window->stage = STAGE_RELEASING;
}

static bool call_witnesses(Window *window, const GArray *ids, const HostWatchActions *actions)
{
    for (guint i = 0; i < ids->len; i++)
        if (actions->call_witness(g_array_index(ids, UrlId, i), actions->user))
            window->witnesses[window->called++] = g_array_index(ids, UrlId, i);
    return window->called > 0;
}

static void judge_visits(Db *db, Window *window, const HostWatchActions *actions, Usec now)
{
    const Evidence evidence = weigh(db, window);
    if (!is_suspect(window, &evidence)) {
        conclude(db, window, &evidence, false, now);
        return;
    }
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(UrlId));
    window->candidates = outages_pick_witnesses(db, window->origin, WITNESSES, ids);
    const bool is_proven = outages_is_most(evidence.turned, evidence.troubled + window->candidates);
    /* A page or two that fail put no copy at risk, and are not worth five more requests. */
    const bool matters = evidence.holds_any || evidence.turned >= LEAST_OUTAGE_PAGES;
    if (is_proven || !matters || ids->len == 0) {
        conclude(db, window, &evidence, is_proven, now);
    } else if (call_witnesses(window, ids, actions)) {
        window->stage = STAGE_HEARING;
        window->turned_before = evidence.turned;
        window->troubled_before = evidence.troubled;
    } else {
        conclude(db, window, &evidence, true, now); /* the host cannot even be asked */
    }
}

/* If four of five witnesses have turned, so have four fifths of the pages that they stand for. */
static void judge_witnesses(Db *db, Window *window, Usec now)
{
    const Evidence evidence = weigh(db, window);
    const int64_t agreeing = CLAMP(evidence.turned - window->turned_before, 0, window->heard);
    const int64_t turned =
        window->turned_before + window->candidates * agreeing / MAX(window->heard, 1);
    conclude(db, window, &evidence,
             outages_is_most(turned, window->troubled_before + window->candidates), now);
}

/* False once there is nothing left to release. */
static bool release_some(Db *db, const Window *window, const HostWatchActions *actions)
{
    for (int count = 0; count < RELEASES_PER_STEP; count++) {
        g_autoptr(HeldResponse) held = held_take(db, window->host);
        if (!held)
            return false;
        actions->release(held, actions->user);
    }
    return true;
}

static bool cannot_wait(const Window *window, Usec now)
{
    return window->held + window->failed >= MAX_TROUBLE ||
           (window->troubled_at && now - window->troubled_at >= MAX_HOLD);
}

/* False once the window is done with. */
static bool advance(Db *db, Window *window, const HostWatchActions *actions, Usec now)
{
    const bool is_busy = actions->is_busy(window->name, actions->user);
    if (!window->troubled_at)
        return is_busy;
    if (window->stage == STAGE_COUNTING && (!is_busy || cannot_wait(window, now)))
        judge_visits(db, window, actions, now);
    else if (window->stage == STAGE_HEARING && (!is_busy || window->heard == window->called))
        judge_witnesses(db, window, now);
    return window->stage != STAGE_RELEASING || release_some(db, window, actions);
}

bool host_watch_is_idle(const HostWatch *watch)
{
    return watch->windows.length == 0;
}

Usec host_watch_time(const HostWatch *watch, bool lull)
{
    if (host_watch_is_idle(watch))
        return USEC_NEVER;
    return lull || watch->left_in_round > 0 ? 0 : watch->next_round;
}

void host_watch_work(HostWatch *watch, const HostWatchActions *actions, Usec now)
{
    if (watch->left_in_round == 0) {
        watch->left_in_round = watch->windows.length;
        watch->next_round = now + ROUND_INTERVAL;
    }
    for (int step = 0; step < HOSTS_PER_STEP && watch->left_in_round > 0; step++) {
        Window *window = g_queue_peek_head(&watch->windows);
        const bool stays = advance(watch->db, window, actions, now);
        if (stays && window->stage == STAGE_RELEASING)
            return; /* it goes on in the next step, having used up this one */
        g_queue_pop_head(&watch->windows);
        watch->left_in_round--;
        if (stays)
            g_queue_push_tail(&watch->windows, window);
        else
            g_hash_table_remove(watch->by_host, GUINT_TO_POINTER(window->host));
    }
}
