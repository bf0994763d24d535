#include "run/failing_pages.h"

#include "base/units.h"

enum {
    MAX_LISTED = 10
};

static char *describe_turn(const Turn *turn)
{
    if (g_str_equal(turn->cause, CAUSE_REDIRECT))
        return g_strdup_printf("redirect to %s", turn->detail);
    if (g_str_equal(turn->cause, CAUSE_SAME_PAGE))
        return g_strdup_printf("show one and the same page, \"%s\"", turn->detail);
    const Reason reason = reason_named(span_of(turn->cause));
    return reason ? g_strdup_printf("fail with %s: %s", turn->cause, reason_meaning(reason))
                  : g_strdup_printf("answer %s", turn->cause);
}

char *failing_pages_describe_outage(const char *host, const Outage *outage, int64_t pages)
{
    g_autofree char *turn = describe_turn(&outage->turn);
    return g_strdup_printf("%s: %s pages %s, since %s", host, units_count(pages).text, turn,
                           units_date(outage->since).text);
}

typedef struct {
    GString *causes;
    int64_t total;
} CauseList;

static void add_cause(const char *cause, int64_t count, void *user)
{
    CauseList *list = user;
    g_string_append_printf(list->causes, "%s%s: %s", list->total ? ", " : "", cause,
                           units_count(count).text);
    list->total += count;
}

typedef struct {
    GPtrArray *lines;
    size_t count;
    bool can_be_accepted;
} OutageList;

static void add_outage(const char *host, const Outage *outage, int64_t pages, void *user)
{
    OutageList *list = user;
    if (list->count == 0)
        g_ptr_array_add(list->lines, g_strdup("Hosts in an outage, to be tried again soon:"));
    g_autofree char *text = list->count++ < MAX_LISTED
                                ? failing_pages_describe_outage(host, outage, pages)
                                : g_strdup("and more: select * from pages where failing_since");
    g_ptr_array_add(list->lines, g_strconcat("  ", text, NULL));
    list->can_be_accepted |= outage->turn.signature != 0;
}

void failing_pages_add_lines(Db *db, GPtrArray *lines)
{
    if (db_meta(db, META_SWEEP_PUT_OFF))
        g_ptr_array_add(lines,
                        g_strdup("The seeds no longer lead to most of the pages. These are kept "
                                 "until tomorrow, or 'evcrawl recrawl --accept-outage'."));
    g_autoptr(GString) causes = g_string_new(NULL);
    CauseList failing = {.causes = causes};
    failing_each_cause(db, add_cause, &failing);
    if (failing.total == 0)
        return;
    g_ptr_array_add(lines,
                    g_strdup_printf("%-14s%11s  %s; their earlier copies are kept", "failing",
                                    units_count(failing.total).text, causes->str));
    OutageList outages = {.lines = lines};
    outages_each(db, MAX_LISTED + 1, add_outage, &outages);
    if (outages.can_be_accepted)
        g_ptr_array_add(lines, g_strdup("If it lasts until tomorrow it is taken for a real change; "
                                        "'evcrawl recrawl --all --accept-outage' takes it now."));
}
