#include "crawl/admit.h"

#include "base/hash.h"
#include "crawl/cluster/hooks.h"
#include "crawl/rules.h"
#include "crawl/sites.h"
#include "crawl/traps.h"

#define SEEN_SLOTS ((size_t)1 << 20)
#define HREF_SLOTS ((size_t)1 << 18)

/* Sitemaps are read once the pages that links lead to are done. */
#define SITEMAP_RANK 1e15

static Seen seen_of(const UrlRow *row)
{
    const bool may_have_a_turn =
        url_row_is_waiting(row) || (row->state == STATE_SKIPPED && row->reason != REASON_SCOPE);
    const unsigned flags = seen_flags(row->flags) | (may_have_a_turn ? URL_DUE : 0);
    return (Seen)row->depth << SEEN_DEPTH_SHIFT | (Seen)flags << SEEN_FLAGS_SHIFT | row->id;
}

void admit_forget_seen(Crawl *crawl)
{
    urls_flush(crawl->urls);
    memo_clear(&crawl->seen);
    memo_clear(&crawl->hrefs);
    memo_init(&crawl->seen, SEEN_SLOTS);
    memo_init(&crawl->hrefs, HREF_SLOTS);
    crawl->seen_is_complete = false;
}

static void remember(Crawl *crawl, uint64_t key, Seen seen)
{
    /* What the memo is about to forget must be in the table for urls_find(). */
    const Memo *memo = &crawl->seen;
    if (memo_is_full(memo) && memo_slot(memo, key)->key == 0) {
        urls_flush(crawl->urls);
        for (size_t i = 0; i <= memo->mask && crawl->seen_is_complete; i++)
            if (memo->slots[i].key != 0)
                bloom_add(&crawl->forgotten, memo->slots[i].key);
    }
    memo_put(&crawl->seen, key, seen);
}

static void count_row(Crawl *crawl, Site *site, const UrlRow *row, int change)
{
    if (url_row_is_waiting(row)) {
        site->queued += change;
        sites_touch(crawl, site);
    }
    if (row->state == STATE_FETCHED && !(row->flags & (URL_PROBED | URL_SITEMAP))) {
        site->pages += change;
        crawl->pages += change;
        sites_touch(crawl, site);
    }
}

void admit_update(Crawl *crawl, Site *site, const UrlRow *before, const UrlRow *after)
{
    urls_update(crawl->urls, before, after);
    crawl_changed(crawl);
    count_row(crawl, site, before, -1);
    count_row(crawl, site, after, 1);
    crawl->has_parked |= (after->flags & ~before->flags & URL_PARKED) != 0;
    if (!url_row_is_waiting(before) && url_row_is_waiting(after))
        sites_offer(crawl, site);
    if (crawl->node)
        cluster_tell_change(crawl, site, before, after);
}

static FoundLink found_link_of(const Site *site, const UrlRow *row, double cash)
{
    return (FoundLink){
        .depth = row->depth, .sequence = row->id, .cash = cash, .clock = site->clock};
}

static double first_rank(Crawl *crawl, const Site *site, const UrlRow *row, double cash)
{
    if (row->flags & URL_SITEMAP)
        return SITEMAP_RANK;
    const FoundLink found_link = found_link_of(site, row, cash);
    return strategy_first_rank(crawl->settings->strategy, &found_link, crawl->random);
}

/* A URL with its row and host, as the row was and as it is to become. */
typedef struct {
    Url url;
    Site *site;
    UrlRow before;
    UrlRow row;
} Entry;

static void apply_refusal(Crawl *crawl, Entry *entry, Reason refusal, double cash)
{
    UrlRow *row = &entry->row;
    const bool had_rank = url_row_has_rank(row);
    if (reason_is_trap(row->reason) && !(row->flags & URL_SITEMAP))
        traps_note_release(crawl->traps, &entry->url, row);
    row->state = refusal ? STATE_SKIPPED : STATE_QUEUED;
    row->reason = refusal;
    row->flags &= ~(unsigned)(URL_PARKED | URL_PROBED | URL_DUE);
    if (!had_rank && url_row_has_rank(row))
        row->rank = first_rank(crawl, entry->site, row, cash);
}

static void queue_anew(Crawl *crawl, Entry *entry, Reason refusal)
{
    if (entry->row.state == STATE_FETCHED)
        crawl->links -= responses_forget(crawl->db, entry->row.id);
    entry->row.attempts = 0;
    apply_refusal(crawl, entry, refusal, 0);
}

static void reconsider(Crawl *crawl, Entry *entry, double cash)
{
    const bool probed = entry->row.flags & URL_PROBED;
    if (entry->row.state != STATE_SKIPPED && !probed)
        return;
    const Verdict verdict = rules_judge(crawl, entry->site, &entry->url, &entry->row);
    if (!probed)
        apply_refusal(crawl, entry, verdict.refusal, cash);
    else if (!verdict.refusal && !verdict.probe)
        queue_anew(crawl, entry, REASON_NONE);
}

static bool counts_for_rank(Crawl *crawl, const UrlRow *row, const Arrival *arrival)
{
    const Strategy strategy = crawl->settings->strategy;
    if (!crawl->counts_links)
        return row->depth > arrival->depth;
    return arrival->cash > 0 && (strategy != STRATEGY_INDEGREE ||
                                 g_hash_table_add(crawl->counted, GUINT_TO_POINTER(row->id)));
}

static void merge_arrival(Crawl *crawl, Entry *entry, const Arrival *arrival)
{
    UrlRow *row = &entry->row;
    const bool reranks = url_row_has_rank(row) && counts_for_rank(crawl, row, arrival);
    const bool nearer = arrival->depth < row->depth;
    const bool is_back = row->reason == REASON_UNLINKED;
    const bool news = nearer || is_back || arrival->flags & ~row->flags;
    if (nearer) {
        row->depth = arrival->depth;
        row->parent = arrival->parent;
    }
    if (news)
        row->hops = is_back ? arrival->hops : MIN(row->hops, arrival->hops);
    const bool is_cleared = arrival->flags & ~row->flags & (URL_VOUCHED | URL_IN_SITEMAP);
    row->flags |= arrival->flags;
    if (is_cleared && url_row_has_rank(row) && rank_is_postponed(row->rank))
        row->rank = first_rank(crawl, entry->site, row, arrival->cash);
    if (reranks) {
        const FoundLink found_link = found_link_of(entry->site, row, arrival->cash);
        row->rank = strategy_next_rank(crawl->settings->strategy, row->rank, &found_link);
    }
    if (news)
        reconsider(crawl, entry, arrival->cash);
    if (nearer && row->state == STATE_FETCHED) {
        urls_push_nearer(crawl->urls, row);
        crawl->has_nearer = true;
    }
    if (news || reranks)
        admit_update(crawl, entry->site, &entry->before, row);
}

static void add_new(Crawl *crawl, Entry *entry, Span key, const Arrival *arrival)
{
    entry->row = (UrlRow){
        .id = urls_last_id(crawl->urls) + 1,
        .host = entry->site->id,
        .state = STATE_SKIPPED,
        .depth = arrival->depth,
        .parent = arrival->parent,
        .flags = arrival->flags | arrival->flags_if_new,
        .hops = arrival->hops,
    };
    const Verdict verdict = rules_judge(crawl, entry->site, &entry->url, &entry->row);
    apply_refusal(crawl, entry, verdict.refusal, arrival->cash);
    urls_add(crawl->urls, key, &entry->row);
    if (crawl->settings->strategy == STRATEGY_INDEGREE)
        g_hash_table_add(crawl->counted, GUINT_TO_POINTER(entry->row.id));

    crawl_changed(crawl);
    count_row(crawl, entry->site, &entry->row, 1);
    entry->site->is_new = false;
    if (!verdict.refusal)
        sites_offer(crawl, entry->site);
    if (crawl->node)
        cluster_tell_new_url(crawl, entry->site, entry->url.text, &entry->row);
}

static bool find_row(Crawl *crawl, Span key, uint64_t hash, UrlRow *row)
{
    Seen seen = 0;
    if (memo_get(&crawl->seen, hash, &seen))
        return urls_get(crawl->urls, seen_id(seen), row, NULL);
    const bool may_be_stored = !crawl->seen_is_complete || bloom_may_hold(&crawl->forgotten, hash);
    return may_be_stored && urls_find(crawl->urls, key, row);
}

Url admit_normalize(Crawl *crawl, Referrer *referrer, const Url *url)
{
    Url stripped;
    const bool changes =
        normalizer_strip(crawl->normalizer, referrer, url, &stripped) && !admit_knows(crawl, url);
    return changes ? stripped : *url;
}

Admitted admit(Crawl *crawl, const Url *found, const Arrival *arrival)
{
    const Url normal = admit_normalize(crawl, NULL, found);
    const Url *url = &normal;
    g_autofree char *sitemap_key =
        arrival->flags & URL_SITEMAP ? g_strconcat(SITEMAP_KEY_PREFIX, url->text.data, NULL) : NULL;
    const Span key = sitemap_key ? span_of(sitemap_key) : url->text;
    const uint64_t hash = memo_key(key, hash_secret());

    Admitted admitted = {0};
    const bool remembered = memo_get(&crawl->seen, hash, &admitted.seen);
    if (remembered && seen_covers(crawl, admitted.seen, arrival))
        return admitted;

    Entry entry = {.url = *url, .site = sites_get(crawl, url->host)};
    if (!entry.site->is_new && find_row(crawl, key, hash, &entry.before)) {
        entry.row = entry.before;
        merge_arrival(crawl, &entry, arrival);
    } else {
        add_new(crawl, &entry, key, arrival);
        admitted.is_new = true;
    }
    admitted.seen = seen_of(&entry.row);
    remember(crawl, hash, admitted.seen);
    return admitted;
}

bool admit_find(Crawl *crawl, const Url *url, UrlRow *row)
{
    return find_row(crawl, url->text, memo_key(url->text, hash_secret()), row);
}

bool admit_knows(Crawl *crawl, const Url *url)
{
    const uint64_t hash = memo_key(url->text, hash_secret());
    Seen seen = 0;
    UrlRow row;
    return memo_get(&crawl->seen, hash, &seen) || find_row(crawl, url->text, hash, &row);
}

static bool load_entry(Crawl *crawl, UrlId id, GString *text, Entry *entry)
{
    if (!urls_get(crawl->urls, id, &entry->before, text))
        return false;
    entry->row = entry->before;
    entry->url = url_view(span_of_string(text));
    entry->site = sites_get(crawl, entry->url.host);
    return true;
}

/* A page that comes nearer tells all its links, and few of them learn anything. An id is one more
 * way to refer to a URL, so the memo of references spares those their row. */
void admit_by_id(Crawl *crawl, UrlId id, const Arrival *arrival)
{
    const uint64_t key = memo_key((Span){(const char *)&id, sizeof id}, ~hash_secret());
    Seen seen = 0;
    if (memo_get(&crawl->hrefs, key, &seen) && seen_covers(crawl, seen, arrival))
        return;
    g_autoptr(GString) text = g_string_new(NULL);
    Entry entry;
    if (!load_entry(crawl, id, text, &entry))
        return;
    merge_arrival(crawl, &entry, arrival);
    memo_put(&crawl->hrefs, key, seen_of(&entry.row));
}

void admit_again(Crawl *crawl, UrlId id)
{
    g_autoptr(GString) text = g_string_new(NULL);
    Entry entry;
    if (!load_entry(crawl, id, text, &entry) || entry.row.reason == REASON_UNLINKED)
        return;
    reconsider(crawl, &entry, 0);
    if (entry.row.state != entry.before.state || entry.row.reason != entry.before.reason)
        admit_update(crawl, entry.site, &entry.before, &entry.row);
}

void admit_anew(Crawl *crawl, UrlId id, unsigned more_flags)
{
    g_autoptr(GString) text = g_string_new(NULL);
    Entry entry;
    if (!load_entry(crawl, id, text, &entry) || url_row_is_waiting(&entry.row))
        return;
    /* The rules speak when its turn comes; by then it no longer counts against the budgets. */
    entry.row.flags |= more_flags;
    queue_anew(crawl, &entry, REASON_NONE);
    admit_update(crawl, entry.site, &entry.before, &entry.row);
}

void admit_withdraw(Crawl *crawl, UrlId id, Reason reason)
{
    g_autoptr(GString) text = g_string_new(NULL);
    Entry entry;
    if (!load_entry(crawl, id, text, &entry))
        return;
    queue_anew(crawl, &entry, reason);
    if (reason == REASON_UNLINKED) {
        entry.row.flags &= URL_SITEMAP;
        entry.row.depth = DEPTH_UNKNOWN;
        entry.row.parent = 0;
    }
    admit_update(crawl, entry.site, &entry.before, &entry.row);
}

void admit_rank_anew(Crawl *crawl, UrlId id)
{
    g_autoptr(GString) text = g_string_new(NULL);
    Entry entry;
    if (!load_entry(crawl, id, text, &entry) || !url_row_has_rank(&entry.row))
        return;
    entry.row.rank = first_rank(crawl, entry.site, &entry.row, 1);
    admit_update(crawl, entry.site, &entry.before, &entry.row);
}
