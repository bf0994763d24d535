#include "run/totals.h"

#include "base/units.h"
#include "run/failing_pages.h"
#include "store/hosts.h"
#include "store/inputs.h"
#include "store/patterns.h"
#include "store/recrawl/revisits.h"
#include "store/tally.h"
#include "store/urls.h"

#include <inttypes.h>

enum {
    MAX_LISTED = 10
};

G_GNUC_PRINTF(2, 3) static void add_line(GPtrArray *lines, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(lines, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

static char *describe_statuses(const Tally *tally)
{
    GString *text = g_string_new(NULL);
    for (size_t class = 2; class < G_N_ELEMENTS(tally->by_class); class ++)
        if (tally->by_class[class] > 0)
            g_string_append_printf(text, "%s%zuxx: %s", text->len ? ", " : "  ", class,
                                   units_count(tally->by_class[class]).text);
    return g_string_free(text, FALSE);
}

static void add_state(GPtrArray *lines, const Tally *tally, UrlState state)
{
    if (tally->by_state[state] == 0 && state != STATE_FETCHED)
        return;
    g_autofree char *statuses = state == STATE_FETCHED ? describe_statuses(tally) : g_strdup("");
    add_line(lines, "%-14s%11s%s", tally_state_name(state),
             units_count(tally->by_state[state]).text, statuses);
    for (int reason = REASON_NONE + 1; reason < REASON_COUNT; reason++)
        if (tally->by_reason[state][reason] > 0)
            add_line(lines, "  %-12s%11s  %s", reason_name((Reason)reason),
                     units_count(tally->by_reason[state][reason]).text,
                     reason_meaning((Reason)reason));
}

typedef struct {
    GPtrArray *lines;
    size_t count;
} Listing;

/* Counts one more entry of a list, and adds the heading before the first. Returns false once the
 * list is full; `query` then tells where the rest is. */
static bool count_entry(Listing *listing, const char *heading, const char *query)
{
    if (listing->count == 0)
        add_line(listing->lines, "%s", heading);
    if (listing->count == MAX_LISTED)
        add_line(listing->lines, "  and more: %s", query);
    return listing->count++ < MAX_LISTED;
}

static void add_host(const char *name, Reason reason, int64_t queued, void *user)
{
    Listing *listing = user;
    if (!count_entry(listing, "Hosts set aside, to be tried again on resume:",
                     "select * from hosts where reason is not null"))
        return;
    g_autofree char *left =
        queued > 0 ? g_strdup_printf("; %s left", units_count(queued).text) : g_strdup("");
    add_line(listing->lines, "  %s: %s (%s)%s", name, reason_name(reason),
             reason == REASON_ROBOTS ? "its robots.txt could not be read" : reason_meaning(reason),
             left);
}

static void add_pattern(const char *pattern, int64_t cut, bool is_sampled, void *user)
{
    Listing *listing = user;
    if (count_entry(listing, "Cut as traps (--not-trap RE releases them):", "select * from traps"))
        add_line(listing->lines, "  %s: %s%s", pattern, units_count(cut).text,
                 is_sampled ? " (left after a sample)" : "");
}

static void add_sitemap(const char *url, int status, Reason reason, void *user)
{
    Listing *listing = user;
    if (!count_entry(listing, "Sitemaps not read, or not to their end:", "select * from sitemaps"))
        return;
    if (reason)
        add_line(listing->lines, "  %s: %s", url, reason_name(reason));
    else
        add_line(listing->lines, "  %s: status %d", url, status);
}

static void add_unread_lists(GPtrArray *lines, Db *db)
{
    g_autoptr(GPtrArray) lists = inputs_read_lists(db);
    for (guint i = 0; i < lists->len; i++) {
        const ListRow *list = lists->pdata[i];
        if (!list->finished)
            add_line(lines, "Unread after %s entries: %s", units_count(list->entries).text,
                     list->signature ? list->path : "standard input");
    }
}

char *totals_changes(Db *db, Usec since)
{
    int64_t counts[CHANGE_KINDS];
    changes_count(db, since, counts);
    GString *text = g_string_new(NULL);
    for (int kind = 0; kind < CHANGE_KINDS; kind++)
        g_string_append_printf(text, "%s%s %s", kind ? ", " : "", units_count(counts[kind]).text,
                               change_kind_name((ChangeKind)kind));
    return g_string_free(text, FALSE);
}

static void add_revisit_plan(GPtrArray *lines, Db *db)
{
    const RevisitSummary plan = revisits_read_summary(db);
    if (plan.made_at == 0)
        return;
    add_line(lines, "%-14s%11s  a day, for an estimated freshness of %.1f %%", "revisits",
             units_count(plan.budget).text, (double)plan.freshness_ppm / 1e4);
    for (int layer = LAYER_COUNT; layer-- > 0;)
        add_line(lines, "  %-12s%11s  pages in this layer", revisit_layer_name((Layer)layer),
                 units_count(plan.pages[layer]).text);
    UrlId id = 0;
    const Usec due = revisits_first_due(db, &id);
    if (due != USEC_NEVER)
        add_line(lines, "Next revisit due: %s", units_date(due).text);
    g_autofree char *changes = totals_changes(db, clock_now() - DAYS(1));
    add_line(lines, "In the last day: %s", changes);
}

GPtrArray *totals_lines(Db *db)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    const Tally tally = tally_read(db);
    add_state(lines, &tally, STATE_FETCHED);
    add_state(lines, &tally, STATE_FAILED);
    add_state(lines, &tally, STATE_SKIPPED);
    add_state(lines, &tally, STATE_QUEUED);
    add_line(lines, "%-14s%11s", "links", units_count(db_meta(db, META_LINKS)).text);
    add_line(lines, "%-14s%11s", "hosts", units_count(hosts_count(db)).text);
    add_line(lines, "%-14s%11s", "downloaded", units_size(db_meta(db, META_BYTES)).text);
    failing_pages_add_lines(db, lines);
    add_revisit_plan(lines, db);
    hosts_each_set_aside(db, MAX_LISTED + 1, add_host, &(Listing){lines, 0});
    patterns_each_cut(db, MAX_LISTED + 1, add_pattern, &(Listing){lines, 0});
    urls_each_bad_sitemap(db, add_sitemap, &(Listing){lines, 0});
    add_unread_lists(lines, db);
    return lines;
}
