#include "crawl/traps.h"

#include "base/hash.h"
#include "store/patterns.h"

enum {
    MAX_CACHED_PATTERNS = 50000,
    MAX_ANCHORS = 1000
};

typedef struct {
    TrapRecord record; /* first, so that a record of ours is its Pattern */
    bool dirty;
    char text[];
} Pattern;

/* Patterns stay where they are until the next commit. */
struct Traps {
    GHashTable *patterns;
    GPtrArray *dirty;
    GString *text;
};

Traps *traps_new(void)
{
    Traps *traps = g_new0(Traps, 1);
    traps->patterns = g_hash_table_new_full(hash_string, g_str_equal, NULL, g_free);
    traps->dirty = g_ptr_array_new();
    traps->text = g_string_new(NULL);
    return traps;
}

void traps_free(Traps *traps)
{
    g_hash_table_unref(traps->patterns);
    g_ptr_array_unref(traps->dirty);
    g_string_free(traps->text, TRUE);
    g_free(traps);
}

void traps_flush(Crawl *crawl)
{
    Traps *traps = crawl->traps;
    for (guint i = 0; i < traps->dirty->len; i++) {
        Pattern *pattern = traps->dirty->pdata[i];
        if (pattern->record.pages >= TRAP_YOUNG_PAGES)
            patterns_write(crawl->db, pattern->text, &pattern->record);
        pattern->dirty = false;
    }
    g_ptr_array_set_size(traps->dirty, 0);
    if (g_hash_table_size(traps->patterns) > MAX_CACHED_PATTERNS)
        g_hash_table_remove_all(traps->patterns);
}

static void touch(Crawl *crawl, TrapRecord *record)
{
    Pattern *pattern = (Pattern *)record;
    if (!pattern->dirty)
        g_ptr_array_add(crawl->traps->dirty, pattern);
    pattern->dirty = true;
}

/* NULL if the URL has no pattern. */
static TrapRecord *record_of(Crawl *crawl, const Url *url, bool grown, PatternShape *shape)
{
    Traps *traps = crawl->traps;
    *shape = pattern_of(url, grown, settings_join_subdomains(crawl->settings), traps->text);
    if (shape->kind == PATTERN_NONE)
        return NULL;
    Pattern *pattern = g_hash_table_lookup(traps->patterns, traps->text->str);
    if (!pattern) {
        pattern = g_malloc0(sizeof *pattern + traps->text->len + 1);
        memcpy(pattern->text, traps->text->str, traps->text->len);
        pattern->record = patterns_read(crawl->db, pattern->text);
        g_hash_table_insert(traps->patterns, pattern->text, pattern);
    }
    return &pattern->record;
}

static bool is_exempt(const Crawl *crawl, const Url *url)
{
    return settings_first_match(crawl->settings->not_traps, url->text) != NULL;
}

bool traps_cut(Crawl *crawl, const Url *url, const UrlRow *row)
{
    if (row->flags & (URL_VOUCHED | URL_SITEMAP | URL_DUE))
        return false;
    PatternShape shape;
    const TrapRecord *record = record_of(crawl, url, row->flags & URL_GROWN, &shape);
    return record && trap_is_exhausted(record, &shape) && !is_exempt(crawl, url);
}

void traps_count_cut(Crawl *crawl, const Url *url, const UrlRow *row, int change)
{
    PatternShape shape;
    TrapRecord *record = record_of(crawl, url, row->flags & URL_GROWN, &shape);
    if (!record)
        return;
    record->cut = MAX(record->cut + change, 0);
    /* It must be stored, however few of its pages have come back yet. */
    record->pages = MAX(record->pages, TRAP_YOUNG_PAGES);
    touch(crawl, record);
}

TrapVisit traps_begin_visit(Crawl *crawl, const Url *url, const UrlRow *row)
{
    const bool again = row->flags & URL_DUE;
    TrapVisit visit = {.url = url, .again = again, .novelty.text = !again};
    if (!is_exempt(crawl, url))
        visit.record = record_of(crawl, url, row->flags & URL_GROWN, &visit.shape);
    if (visit.record && !again) {
        visit.wants_text = trap_wants_text(visit.record, &visit.shape);
        touch(crawl, visit.record);
    }
    return visit;
}

static bool has_new_anchor(Crawl *crawl, const TrapVisit *visit, const HtmlPage *page,
                           uint64_t seed)
{
    bool any_new = false;
    for (size_t i = 0; i < MIN(page->link_count, MAX_ANCHORS); i++)
        any_new |= patterns_add_text(
            crawl->db, trap_text_digest(page->links[i].anchor, visit->url, &visit->shape, seed));
    return any_new;
}

/* A filter page links to the filters not yet chosen, and a calendar has its teasers, so that the
 * whole text differs on every one. There, the prose or an anchor has to be new by itself. */
void traps_read_text(Crawl *crawl, TrapVisit *visit, const HtmlPage *page)
{
    if (!visit->wants_text)
        return;
    const bool in_parts = pattern_combines(&visit->shape) || visit->shape.year != 0;
    const uint64_t seed = hash_fingerprint(span_of(((const Pattern *)visit->record)->text));
    uint64_t digest = trap_text_digest(page->title, visit->url, &visit->shape, seed);
    digest =
        trap_text_digest(in_parts ? page->prose : page->text, visit->url, &visit->shape, digest);
    visit->novelty.text = patterns_add_text(crawl->db, digest) ||
                          (in_parts && has_new_anchor(crawl, visit, page, seed));
}

/* New hosts are all fetched at once, so waiting for their pages would cut a trap of subdomains far
 * too late. They count as barren when they are found; one fruitful page undoes that. */
static Admitted admit_subdomain(Crawl *crawl, TrapVisit *visit, const Url *target, Arrival arrival)
{
    arrival.cut_as_trap =
        trap_is_exhausted(visit->record, &visit->shape) && !is_exempt(crawl, target);
    const Admitted admitted = admit(crawl, target, &arrival);
    visit->record->barren += admitted.newly_queued;
    return admitted;
}

Admitted traps_admit(Crawl *crawl, TrapVisit *visit, const Url *target, Arrival arrival)
{
    PatternShape shape;
    const TrapRecord *record = record_of(crawl, target, arrival.grown, &shape);
    const bool within =
        record && visit->record &&
        (record == visit->record || trap_link_is_hollow(&visit->shape, &shape, record));
    if (within && !visit->novelty.text && shape.any_subdomain &&
        !span_equal(target->host, visit->url->host))
        return admit_subdomain(crawl, visit, target, arrival);
    if (!within || (visit->novelty.text && trap_text_vouches(&visit->shape, &shape)))
        arrival.flags |= URL_VOUCHED;
    const Admitted admitted = admit(crawl, target, &arrival);
    visit->novelty.links |= admitted.newly_queued && !within;
    visit->novelty.hollow_links |= admitted.newly_queued && within && record != visit->record;
    return admitted;
}

void traps_end_visit(TrapVisit *visit)
{
    if (visit->record && !visit->again)
        trap_note_page(visit->record, &visit->shape, visit->novelty);
}
