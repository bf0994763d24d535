/* Each URL of the old crawl is looked up in the new one, under its successor's name if a map gives
 * it one. What that leaves of the new crawl is then added, or newly broken. */
#include "store/diff/diff.h"

#include "base/log.h"
#include "store/diff/url_record.h"
#include "web/html/html.h"

static const struct {
    const char *name;
    const char *title;
} kinds[DIFF_KINDS] = {
    [DIFF_MISSES] = {"misses", "Old URLs that do not reach their successors"},
    [DIFF_UNTRIED] = {"untried", "Old URLs that the new crawl did not follow to their end"},
    [DIFF_BROKEN] = {"broken", "Newly broken"},
    [DIFF_LOST] = {"lost", "Pages that nothing leads to any more"},
    [DIFF_UNCHECKED] = {"unchecked", "URLs that only one of the crawls could read"},
    [DIFF_INDEXABILITY] = {"indexability", "Changes of indexability"},
    [DIFF_CANONICAL] = {"canonical", "Changes of canonical"},
    [DIFF_REDIRECTED] = {"redirected", "Newly redirected, or to another place"},
    [DIFF_ADDED] = {"added", "Pages added, or working again"},
    [DIFF_TITLE] = {"title", "Changes of title"},
    [DIFF_TEXT] = {"text", "Changes of text"},
    [DIFF_DEPTH] = {"depth", "Changes of depth"},
    [DIFF_REACHES] = {"reaches", "Old URLs that reach their successors"},
};

const char *diff_kind_name(DiffKind kind)
{
    return kinds[kind].name;
}

const char *diff_kind_title(DiffKind kind)
{
    return kinds[kind].title;
}

typedef struct {
    Diff *diff;
    UrlRecords *old;
    UrlRecords *new;
    const UrlMap *map;
    GArray *is_paired; /* of bool, by the new crawl's UrlId */

    /* What the differences that are found now are about. */
    const char *url;
    const char *successor;
} Comparison;

static const char *keep(const Diff *diff, const char *text)
{
    return text ? g_string_chunk_insert(diff->texts, text) : NULL;
}

static void note(const Comparison *c, DiffKind kind, const char *old, const char *new)
{
    const Difference difference = {keep(c->diff, c->url), keep(c->diff, old), keep(c->diff, new),
                                   keep(c->diff, c->successor)};
    g_array_append_val(c->diff->by_kind[kind], difference);
}

static void mark_paired(const Comparison *c, UrlId id)
{
    g_array_set_size(c->is_paired, MAX(c->is_paired->len, id + 1));
    g_array_index(c->is_paired, bool, id) = true;
}

/* Where an old URL belongs now. */
static char *moved(const Comparison *c, const char *url)
{
    char *successor = url ? url_map_apply(c->map, url) : NULL;
    return successor ? successor : g_strdup(url);
}

/* The stored digest covers the title too. If that changed, one page's text is put under the other's
 * title to compare. That needs a body digest, which only a database of format 1 lacks. */
static bool text_differs(const UrlRecord *old, const UrlRecord *new)
{
    if (!old->is_whole || !new->is_whole)
        return false;
    if (g_strcmp0(old->title, new->title) == 0)
        return old->text_digest != new->text_digest;
    const UrlRecord *known = new->body_digest ? new : old;
    const UrlRecord *other = new->body_digest ? old : new;
    return known->body_digest &&
           html_text_digest(known->body_digest, span_of(other->title)) != other->text_digest;
}

static const char *indexability(const UrlRecord *page)
{
    if (page->noindex)
        return "noindex";
    return page->canonical ? "canonicalised" : "indexable";
}

static char *depth_text(const UrlRecord *page)
{
    return page->depth < 0 ? NULL : g_strdup_printf("%" G_GINT64_FORMAT, page->depth);
}

static void compare_pages(const Comparison *c, const UrlRecord *old, const UrlRecord *new)
{
    c->diff->compared++;
    if (!g_str_equal(indexability(old), indexability(new)))
        note(c, DIFF_INDEXABILITY, indexability(old), indexability(new));
    g_autofree char *expected_canonical = moved(c, old->canonical);
    if (g_strcmp0(expected_canonical, new->canonical) != 0)
        note(c, DIFF_CANONICAL, old->canonical, new->canonical);
    if (g_strcmp0(old->title, new->title) != 0)
        note(c, DIFF_TITLE, old->title, new->title);
    if (text_differs(old, new))
        note(c, DIFF_TEXT, NULL, NULL);
    /* A depth of 0 only says what the seeds were, and old URLs are often given as seeds. */
    if (old->depth != new->depth && old->depth != 0 && new->depth != 0) {
        g_autofree char *before = depth_text(old);
        g_autofree char *after = depth_text(new);
        note(c, DIFF_DEPTH, before, after);
    }
}

static void compare_redirects(const Comparison *c, const UrlRecord *old, const UrlRecord *new)
{
    g_auto(UrlRecord) old_end = url_records_follow(c->old, old);
    g_auto(UrlRecord) new_end = url_records_follow(c->new, new);
    g_autofree char *expected = moved(c, old_end.url);
    const bool did_redirect = old->standing == STANDING_REDIRECTS;
    if (!did_redirect || g_strcmp0(expected, new_end.url) != 0)
        note(c, DIFF_REDIRECTED, did_redirect ? old_end.url : old->outcome, new_end.url);
}

static bool is_page(const UrlRecord *record)
{
    return record->standing == STANDING_LIVE && !record->is_probe;
}

/* Whether one crawl read a page that the other skipped, was refused, or only probed. */
static bool is_read_only_by(const UrlRecord *one, const UrlRecord *other)
{
    return is_page(one) && (other->standing == STANDING_UNCHECKED ||
                            (other->standing == STANDING_LIVE && other->is_probe));
}

/* Outside links and assets count only when they break. A URL that one crawl did not read is never
 * called added, lost or newly broken: nothing shows that it has changed. */
static void compare(const Comparison *c, const UrlRecord *old, const UrlRecord *new)
{
    const bool is_broken = new->standing == STANDING_BROKEN;
    const bool was_known = old->standing != STANDING_ABSENT && old->standing != STANDING_UNCHECKED;
    if (is_page(old) && is_page(new))
        compare_pages(c, old, new);
    else if (is_read_only_by(old, new) || is_read_only_by(new, old) ||
             (is_broken && old->standing == STANDING_UNCHECKED))
        note(c, DIFF_UNCHECKED, old->outcome, new->outcome);
    else if (is_page(old) && new->standing == STANDING_ABSENT)
        note(c, DIFF_LOST, old->outcome, NULL);
    else if (is_broken && old->standing != STANDING_BROKEN)
        note(c, DIFF_BROKEN, old->outcome, new->outcome);
    else if (is_page(new))
        note(c, DIFF_ADDED, old->outcome, new->outcome);
    else if (new->standing == STANDING_REDIRECTS && was_known && !old->is_probe)
        compare_redirects(c, old, new);
}

/* The successor may redirect in its turn, as "/a" does to "/a/". */
static bool is_successor(const Comparison *c, const UrlRecord *end)
{
    g_auto(UrlRecord) successor = url_records_find(c->new, c->successor);
    g_auto(UrlRecord) its_end = url_records_follow(c->new, &successor);
    return its_end.id == end->id;
}

/* Says what the new crawl got when it asked for an old URL. */
static void follow_old_url(const Comparison *c, const UrlRecord *old)
{
    g_auto(UrlRecord) now = url_records_find(c->new, old->url);
    g_auto(UrlRecord) end = url_records_follow(c->new, &now);
    mark_paired(c, now.id);
    g_autofree char *way = now.standing == STANDING_REDIRECTS
                               ? g_strdup_printf("%s to %s", now.outcome, end.url ? end.url : "")
                               : g_strdup(now.outcome);
    const bool has_ended = end.standing == STANDING_LIVE || end.standing == STANDING_BROKEN;
    if (end.standing == STANDING_LIVE && is_successor(c, &end))
        note(c, DIFF_REACHES, old->outcome, way);
    else if (has_ended)
        note(c, DIFF_MISSES, old->outcome, way);
    else
        note(c, DIFF_UNTRIED, old->outcome, way);
}

/* An old redirect's successor is that of the page where it ended. */
static void judge_move(Comparison *c, const UrlRecord *old)
{
    g_auto(UrlRecord) end = url_records_follow(c->old, old);
    if (!is_page(&end))
        return;
    g_autofree char *successor = moved(c, end.url);
    c->successor = successor;
    follow_old_url(c, old);
    c->successor = NULL;
}

static void visit_old(Comparison *c, const UrlRecord *old)
{
    g_autofree char *successor = url_map_apply(c->map, old->url);
    g_auto(UrlRecord) new = url_records_find(c->new, successor ? successor : old->url);
    c->url = old->url;
    c->successor = successor;
    compare(c, old, &new);
    mark_paired(c, new.id);
    c->successor = NULL;
    if (successor) {
        c->diff->mapped++;
        judge_move(c, old);
    }
}

/* The old crawl never asked for this URL, but may have known of it. */
static void visit_new(Comparison *c, const UrlRecord *new)
{
    g_auto(UrlRecord) old = url_records_find(c->old, new->url);
    c->url = new->url;
    if (old.standing == STANDING_ABSENT || old.standing == STANDING_UNCHECKED)
        compare(c, &old, new);
}

static void visit_all(Comparison *c, UrlRecords *records, const GArray *passed_over,
                      void (*visit)(Comparison *, const UrlRecord *))
{
    for (UrlId id = 0; (id = url_records_next_asked(records, id));) {
        if (passed_over && id < passed_over->len && g_array_index(passed_over, bool, id))
            continue;
        g_auto(UrlRecord) record = url_records_get(records, id);
        if (record.id)
            visit(c, &record);
    }
}

static int by_url(gconstpointer first, gconstpointer second)
{
    return strcmp(((const Difference *)first)->url, ((const Difference *)second)->url);
}

Diff *diff_crawls(Db *old, Db *new, const UrlMap *map)
{
    log_step("comparing the crawls");
    Diff *diff = g_new0(Diff, 1);
    diff->texts = g_string_chunk_new(1 << 16);
    for (DiffKind kind = 0; kind < DIFF_KINDS; kind++)
        diff->by_kind[kind] = g_array_new(FALSE, FALSE, sizeof(Difference));
    g_autoptr(UrlRecords) old_records = url_records_open(old);
    g_autoptr(UrlRecords) new_records = url_records_open(new);
    g_autoptr(GArray) is_paired = g_array_new(FALSE, TRUE, sizeof(bool));
    Comparison c = {diff, old_records, new_records, map, is_paired, NULL, NULL};
    visit_all(&c, old_records, NULL, visit_old);
    visit_all(&c, new_records, is_paired, visit_new);
    for (DiffKind kind = 0; kind < DIFF_KINDS; kind++)
        g_array_sort(diff->by_kind[kind], by_url);
    log_progress_end();
    return diff;
}

void diff_free(Diff *diff)
{
    for (DiffKind kind = 0; kind < DIFF_KINDS; kind++)
        g_array_unref(diff->by_kind[kind]);
    g_string_chunk_free(diff->texts);
    g_free(diff);
}
