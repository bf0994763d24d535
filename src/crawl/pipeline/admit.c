#include "crawl/pipeline/admit.h"

#include "base/hash.h"
#include "crawl/pipeline/extension.h"
#include "crawl/pipeline/rules.h"
#include "crawl/traps/traps.h"
#include "store/responses.h"

static void count_row(Crawl *crawl, Host *host, const UrlRow *row, int change)
{
    if (url_row_is_waiting(row)) {
        host->queue.length += change;
        host_cache_touch(crawl->hosts, host);
    }
    if (row->state == STATE_FETCHED && !(row->flags & (URL_PROBED | URL_SITEMAP))) {
        host->pages += change;
        crawl->totals.pages += change;
        host_cache_touch(crawl->hosts, host);
    }
}

void admit_update(Crawl *crawl, Host *host, const UrlRow *before, const UrlRow *after)
{
    urls_update(crawl->urls, before, after);
    crawl_changed(crawl);
    count_row(crawl, host, before, -1);
    count_row(crawl, host, after, 1);
    crawl->totals.has_parked |= (after->flags & ~before->flags & URL_PARKED) != 0;
    if (!url_row_is_waiting(before) && url_row_is_waiting(after))
        host_cache_offer(crawl->hosts, host);
    EXTENSIONS_TELL(crawl, url_changed, host, before, after);
}

/* A URL with its row and host, as the row was and as it is to become. */
typedef struct {
    Url url;
    Host *host;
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
        row->rank = ranker_first_rank(&crawl->ranker, row, entry->host->clock, cash);
}

static void requeue(Crawl *crawl, Entry *entry, Reason refusal)
{
    if (entry->row.state == STATE_FETCHED)
        crawl->totals.links -= responses_forget(crawl->db, entry->row.id);
    entry->row.attempts = 0;
    apply_refusal(crawl, entry, refusal, 0);
}

static void reconsider(Crawl *crawl, Entry *entry, double cash)
{
    const bool probed = entry->row.flags & URL_PROBED;
    if (entry->row.state != STATE_SKIPPED && !probed)
        return;
    const Verdict verdict = rules_judge(crawl, entry->host, &entry->url, &entry->row);
    const bool lacks_body = verdict.download && !(entry->before.flags & URL_REQUISITE);
    if (!probed)
        apply_refusal(crawl, entry, verdict.refusal, cash);
    else if (!verdict.refusal && (!verdict.probe || lacks_body))
        requeue(crawl, entry, REASON_NONE);
}

static void merge_arrival(Crawl *crawl, Entry *entry, const Arrival *arrival)
{
    UrlRow *row = &entry->row;
    const bool reranks = url_row_has_rank(row) &&
                         ranker_counts_link(&crawl->ranker, row, arrival->depth, arrival->cash);
    const bool is_nearer = arrival->depth < row->depth;
    const bool is_back = row->reason == REASON_UNLINKED;
    const bool is_news = is_nearer || is_back || arrival->flags & ~row->flags;
    if (is_nearer) {
        row->depth = arrival->depth;
        row->parent = arrival->parent;
    }
    if (is_news)
        row->hops = is_back ? arrival->hops : MIN(row->hops, arrival->hops);
    const bool is_cleared = arrival->flags & ~row->flags & (URL_VOUCHED | URL_IN_SITEMAP);
    row->flags |= arrival->flags;
    if (is_cleared && url_row_has_rank(row) && rank_is_postponed(row->rank))
        row->rank = ranker_first_rank(&crawl->ranker, row, entry->host->clock, arrival->cash);
    if (reranks)
        row->rank = ranker_next_rank(&crawl->ranker, row, entry->host->clock, arrival->cash);
    if (is_news)
        reconsider(crawl, entry, arrival->cash);
    if (is_news || reranks)
        admit_update(crawl, entry->host, &entry->before, row);
}

static void add_new(Crawl *crawl, Entry *entry, Span key, const Arrival *arrival)
{
    entry->row = (UrlRow){
        .id = urls_last_id(crawl->urls) + 1,
        .host = entry->host->id,
        .state = STATE_SKIPPED,
        .depth = arrival->depth,
        .parent = arrival->parent,
        .flags = arrival->flags | arrival->flags_if_new,
        .hops = arrival->hops,
    };
    const Verdict verdict = rules_judge(crawl, entry->host, &entry->url, &entry->row);
    apply_refusal(crawl, entry, verdict.refusal, arrival->cash);
    urls_add(crawl->urls, key, &entry->row);
    ranker_note_new_url(&crawl->ranker, entry->row.id);

    crawl_changed(crawl);
    count_row(crawl, entry->host, &entry->row, 1);
    entry->host->has_no_urls = false;
    if (!verdict.refusal)
        host_cache_offer(crawl->hosts, entry->host);
    EXTENSIONS_TELL(crawl, url_added, entry->host, entry->url.text, &entry->row);
}

Url admit_normalize_as(Crawl *crawl, Referrer *referrer, const Url *url, unsigned flags)
{
    const bool keeps_tracking = flags & URL_REQUISITE && settings_keep_requisites(crawl->settings);
    Url stripped;
    const bool changes =
        normalizer_strip(crawl->normalizer, referrer, url, keeps_tracking, &stripped) &&
        !seen_set_has(crawl->seen, seen_key(url->text));
    return changes ? stripped : *url;
}

Url admit_normalize(Crawl *crawl, Referrer *referrer, const Url *url)
{
    return admit_normalize_as(crawl, referrer, url, 0);
}

Admitted admit(Crawl *crawl, const Url *found, const Arrival *arrival)
{
    const Url normal = admit_normalize_as(crawl, NULL, found, arrival->flags);
    const Url *url = &normal;
    g_autofree char *sitemap_key =
        arrival->flags & URL_SITEMAP ? g_strconcat(SITEMAP_KEY_PREFIX, url->text.data, NULL) : NULL;
    const SeenKey key = seen_key(sitemap_key ? span_of(sitemap_key) : url->text);

    Admitted admitted = {0};
    const bool remembered = seen_set_recall(crawl->seen, key, &admitted.seen);
    if (remembered && admit_is_needless(crawl, admitted.seen, arrival))
        return admitted;

    Entry entry = {.url = *url, .host = host_cache_get(crawl->hosts, url->host)};
    if (!entry.host->has_no_urls && seen_set_find(crawl->seen, key, &entry.before)) {
        entry.row = entry.before;
        merge_arrival(crawl, &entry, arrival);
    } else {
        add_new(crawl, &entry, key.text, arrival);
        admitted.is_new = true;
    }
    admitted.seen = seen_of(&entry.row);
    seen_set_remember(crawl->seen, key, admitted.seen);
    return admitted;
}

bool admit_find(Crawl *crawl, const Url *url, UrlRow *row)
{
    return seen_set_find(crawl->seen, seen_key(url->text), row);
}

static bool load_entry(Crawl *crawl, UrlId id, GString *text, Entry *entry)
{
    if (!urls_get(crawl->urls, id, &entry->before, text))
        return false;
    entry->row = entry->before;
    entry->url = url_view(span_of_string(text));
    entry->host = host_cache_get(crawl->hosts, entry->url.host);
    return true;
}

/* When a page comes nearer to a seed, all its links are admitted again by id, and few of them
 * change. The cache of aliases spares the others a look at their rows. */
void admit_by_id(Crawl *crawl, UrlId id, const Arrival *arrival)
{
    const uint64_t key = memo_key((Span){(const char *)&id, sizeof id}, ~hash_secret());
    Seen seen = 0;
    if (memo_get(seen_set_aliases(crawl->seen), key, &seen) &&
        admit_is_needless(crawl, seen, arrival))
        return;
    g_autoptr(GString) text = g_string_new(NULL);
    Entry entry;
    if (!load_entry(crawl, id, text, &entry))
        return;
    merge_arrival(crawl, &entry, arrival);
    memo_put(seen_set_aliases(crawl->seen), key, seen_of(&entry.row));
}

void admit_reconsider(Crawl *crawl, UrlId id)
{
    g_autoptr(GString) text = g_string_new(NULL);
    Entry entry;
    if (!load_entry(crawl, id, text, &entry) || entry.row.reason == REASON_UNLINKED)
        return;
    reconsider(crawl, &entry, 0);
    if (entry.row.state != entry.before.state || entry.row.reason != entry.before.reason)
        admit_update(crawl, entry.host, &entry.before, &entry.row);
}

void admit_requeue(Crawl *crawl, UrlId id, unsigned more_flags)
{
    g_autoptr(GString) text = g_string_new(NULL);
    Entry entry;
    if (!load_entry(crawl, id, text, &entry) || url_row_is_waiting(&entry.row))
        return;
    /* The rules are not asked now, while it still counts against the budgets, but at its turn. */
    entry.row.flags |= more_flags;
    requeue(crawl, &entry, REASON_NONE);
    admit_update(crawl, entry.host, &entry.before, &entry.row);
}

void admit_withdraw(Crawl *crawl, UrlId id, Reason reason)
{
    g_autoptr(GString) text = g_string_new(NULL);
    Entry entry;
    if (!load_entry(crawl, id, text, &entry))
        return;
    requeue(crawl, &entry, reason);
    if (reason == REASON_UNLINKED) {
        entry.row.flags &= URL_SITEMAP;
        entry.row.depth = DEPTH_UNKNOWN;
        entry.row.parent = 0;
    }
    admit_update(crawl, entry.host, &entry.before, &entry.row);
}

void admit_reset_rank(Crawl *crawl, UrlId id)
{
    g_autoptr(GString) text = g_string_new(NULL);
    Entry entry;
    if (!load_entry(crawl, id, text, &entry) || !url_row_has_rank(&entry.row))
        return;
    entry.row.rank = ranker_first_rank(&crawl->ranker, &entry.row, entry.host->clock, 1);
    admit_update(crawl, entry.host, &entry.before, &entry.row);
}
