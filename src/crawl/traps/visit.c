/* Judges a page that was fetched, and adds it to the records of its patterns. */
#include "base/hash.h"
#include "base/memo.h"
#include "crawl/traps/state.h"

enum {
    /* Comparing texts is costly, so it begins only once a pattern has had this many pages. Most
     * patterns never do. */
    YOUNG_PAGES = 16,
    YOUNG_SUSPECT_PAGES = 2,
    /* So many copies of a fruitful page do not count as barren: a site may have one for each
     * language or release. */
    MIRRORS = 16,
    /* A query that grew link by link to this many values is a choice of filters, whatever it shows.
     */
    VALUES_OF_MANY_FILTERS = 5,
    /* How far credit_referrers() goes back. An archive may need four steps to a post: year, month,
     * day and a redirect. */
    CREDITED_PAGES = 4,
    /* A canonical link is in the head, so among a page's first. */
    LINKS_IN_A_HEAD = 64,
};

static uint64_t hash_of(const Pattern *pattern)
{
    return hash_fingerprint(span_of(pattern->text));
}

static bool is_grown(const Subject *subject)
{
    return subject->row->flags & URL_GROWN;
}

/* Whether the pattern has reason to have the texts of its pages read. */
static bool is_watching(const Subject *subject, PatternKind kind)
{
    if (!subject->of[kind])
        return false;
    const PatternRecord *record = &subject->of[kind]->record;
    const UrlTraits *traits = &subject->traits;
    const bool is_suspect = subject->url->query.data || traits->is_dated || traits->has_token ||
                            traps_joins_subdomains(subject);
    if (kind == PATTERN_HOST)
        return record->barren > 0 || record->repeats_a_title;
    return (kind == PATTERN_EXACT || kind == PATTERN_GROWN) &&
           record->pages >= (is_suspect ? YOUNG_SUSPECT_PAGES : YOUNG_PAGES);
}

static bool wants_text(const Subject *subject)
{
    bool wanted = false;
    for (PatternKind kind = 0; kind < PATTERN_KINDS; kind++) {
        if (is_watching(subject, kind)) {
            wanted |= record_wants_text(&subject->of[kind]->record, subject->url->query.data);
            subject->of[kind]->record.streak++;
        }
    }
    return wanted && !subject->is_old_version;
}

/* /shop/red/big and /shop/big/red are a sign of filters, whose texts must be read from then on. */
static void notice_reordering(Traps *traps, const Subject *subject)
{
    Pattern *grown = subject->of[PATTERN_GROWN];
    if (!grown || subject->url->query.data)
        return;
    uint64_t in_any_order = memo_key(subject->url->origin, 0);
    for (Span rest = subject->url->path; rest.data;)
        in_any_order += memo_key(span_cut(&rest, '/'), 0);
    if (copies_repeat(traps->copies, in_any_order))
        grown->record.streak = 0;
}

/* A recrawl's visit (URL_DUE) adds nothing to the pattern's record. It vouches only for URLs that
 * are new: if it vouched for those that were cut, each recrawl would go one step further into a
 * trap. */
bool traps_begin_visit(Traps *traps, const Url *url, const UrlRow *row)
{
    Visit *visit = &traps->visit;
    if (row->flags & URL_DUE) {
        *visit = (Visit){.vouching = row->flags & URL_VOUCHED ? VOUCHES_FOR_NEW : VOUCHES_FOR_NONE};
        return false;
    }
    if (traps_is_exempt(traps, url)) {
        *visit = (Visit){.vouching = VOUCHES_FOR_ALL};
        return false;
    }
    *visit = (Visit){.subject = traps_subject(traps, url, row), .is_judged = true};
    visit->worth = visit->subject.is_old_version ? WORTH_UNINDEXABLE : WORTH_INDEXABLE;
    notice_reordering(traps, &visit->subject);
    visit->wants_text = wants_text(&visit->subject);
    copies_repeat(traps->copies, visit->subject.version.page);
    return visit->wants_text;
}

/* A page is unindexable if its canonical link names another page that we have. A link to another
 * host is ignored, since the pages of a staging site name the live site. So is a link to the home
 * page, which is a common mistake. */
static Worth worth_by_canonical(Traps *traps, const Url *url, const HtmlPage *page)
{
    size_t i = 0;
    while (i < MIN(page->link_count, LINKS_IN_A_HEAD) && page->links[i].kind != LINK_CANONICAL)
        i++;
    Url canonical;
    if (i == MIN(page->link_count, LINKS_IN_A_HEAD) ||
        !url_parse(page->links[i].href, url, page->charset, traps->text, &canonical) ||
        !span_equal(canonical.host, url->host) ||
        span_equal(url_target(&canonical), url_target(url)) || url_target(&canonical).length == 1)
        return WORTH_INDEXABLE;
    UrlRow row;
    const bool is_fetched = urls_find(traps->urls, canonical.text, &row) && row.status / 100 == 2;
    return is_fetched ? WORTH_UNINDEXABLE : WORTH_UNCLEAR;
}

/* A copy counts as unindexable only if its URL has a query, as /a?print=1 does. /da/ may be a copy
 * of /en/ except for a few translated pages, which a sample would miss. Numbered and dated lists
 * never count, since any one of them may hold the only link to an old page. */
static Worth worth_of(Traps *traps, const HtmlPage *page, bool noindex, Copy copy)
{
    const Subject *subject = &traps->visit.subject;
    Worth worth = noindex ? WORTH_UNINDEXABLE : worth_by_canonical(traps, subject->url, page);
    if (worth != WORTH_UNINDEXABLE && copy.number > 0 && subject->url->query.data) {
        const bool tells = copy.is_first_in_pattern || subject->traits.has_return_url;
        worth = tells ? WORTH_UNINDEXABLE : WORTH_UNCLEAR;
    }
    const bool is_index = subject->traits.is_paged || subject->traits.is_dated;
    return worth == WORTH_UNINDEXABLE && is_index ? WORTH_UNCLEAR : worth;
}

static News read_news(Traps *traps, const HtmlPage *page)
{
    const Subject *subject = &traps->visit.subject;
    const NoveltyPage source = {
        .page = page,
        .url = subject->url,
        .traits = subject->traits,
        .is_grown = is_grown(subject),
        .host = hash_of(subject->of[PATTERN_HOST]),
        .pattern = hash_of(subject->of[PATTERN_EXACT]),
    };
    News news = novelty_read(traps->novelty, &source);
    /* The stored digests outlast the memory, so a trap gets no new allowance from a restart. */
    news.wording = news.wording && patterns_add_text(traps->db, news.digest);
    return news;
}

/* Notes whether the page is a copy of a fruitful one. `copies` holds the digests of all pages, so
 * those of fruitful pages are stored inverted (~digest) to tell them apart. */
static void note_mirror(Traps *traps, uint64_t digest, unsigned copy_number)
{
    Visit *visit = &traps->visit;
    const UrlTraits *traits = &visit->subject.traits;
    if (visit->is_fruitful)
        copies_repeat(traps->copies, ~digest);
    else if (!visit->subject.url->query.data && !traits->is_dated && !traits->has_token)
        visit->is_mirrored |= copy_number <= MIRRORS && copies_know(traps->copies, ~digest);
}

/* A page whose text is not read is fruitful unless it is an exact copy. */
static Copy judge_content(Traps *traps, const HtmlPage *page)
{
    Visit *visit = &traps->visit;
    const Subject *subject = &visit->subject;
    const uint64_t pattern = hash_of(subject->of[PATTERN_EXACT]);
    const uint64_t digest =
        page->text_digest ^ page->images_digest ^ hash_of(subject->of[PATTERN_HOST]);
    const Copy copy = copies_note(traps->copies, digest, pattern);
    visit->is_fruitful = copy.number == 0;
    if (visit->wants_text) {
        const News news = read_news(traps, page);
        visit->is_fruitful = news.image || (copy.number == 0 && (news.wording || news.figures));
        visit->only_seemed_new = copy.number == 0 && !visit->is_fruitful;
        const unsigned alike = copies_note(traps->copies, news.digest, pattern).number;
        note_mirror(traps, news.digest, MAX(alike, copy.number));
    }
    note_mirror(traps, digest, copy.number);
    if (is_grown(subject) && subject->traits.values >= VALUES_OF_MANY_FILTERS)
        visit->is_fruitful = false;
    return copy;
}

/* A repeated title is the cheap sign that texts are worth reading. The pages of an index share
 * their title, but hardly their number of links. */
static bool repeats_a_title(Traps *traps, const HtmlPage *page)
{
    Pattern *host = traps->visit.subject.of[PATTERN_HOST];
    const uint64_t seed = hash_of(host) ^ page->link_count ^ page->images_digest;
    host->record.repeats_a_title = copies_repeat(traps->copies, memo_key(page->title, seed));
    return host->record.repeats_a_title;
}

/* A subdomain that a real page links to is a site of its own, whatever its neighbours do. */
static bool is_home_of_a_subdomain(const Subject *subject)
{
    return traps_joins_subdomains(subject) && subject->row->flags & URL_VOUCHED &&
           url_target(subject->url).length == 1;
}

static Vouching vouching_of(const Visit *visit)
{
    const Subject *subject = &visit->subject;
    const bool is_plain =
        !subject->url->query.data && !subject->traits.has_token && !is_grown(subject);
    if (subject->row->depth == 0 || (visit->is_real && is_plain))
        return VOUCHES_FOR_ALL;
    const bool may_be_a_list = visit->worth != WORTH_UNINDEXABLE && subject->traits.number >= 0;
    return visit->is_real || may_be_a_list || is_home_of_a_subdomain(subject) ? VOUCHES_FOR_SOME
                                                                              : VOUCHES_FOR_NONE;
}

void traps_read_page(Traps *traps, const HtmlPage *page, bool noindex)
{
    Visit *visit = &traps->visit;
    if (!visit->is_judged || visit->subject.is_old_version)
        return;
    visit->is_page = true;
    visit->wants_text &= page->text.data != NULL;
    const Copy copy = judge_content(traps, page);
    visit->worth = worth_of(traps, page, noindex, copy);
    const bool may_be_a_copy = repeats_a_title(traps, page) && !visit->wants_text;
    const bool is_staging = visit->subject.of[PATTERN_HOST]->record.indexable == 0;
    visit->is_real =
        visit->is_fruitful && !may_be_a_copy && (visit->worth == WORTH_INDEXABLE || is_staging);
    visit->vouching = vouching_of(visit);
}

Vouching traps_vouching(const Traps *traps)
{
    return traps->visit.vouching;
}

/* Whether the link leads to a variation of its own page: one more filter (/shop/red to
 * /shop/red/big), another query of the same script, or the same site under another token. A few
 * real pages can make thousands of these, so such a link does not vouch for its target. */
static bool multiplies(const Subject *source, const Url *target)
{
    const Url *url = source->url;
    if (url->query.data && span_equal(url->path, target->path))
        return true;
    return (is_grown(source) && traits_grows(url, target)) ||
           (source->traits.has_token && traits_of(target).has_token);
}

bool traps_vouches_for(const Traps *traps, const Url *target)
{
    const Subject *subject = &traps->visit.subject;
    if (is_home_of_a_subdomain(subject) && span_equal(subject->url->host, target->host))
        return true;
    return (traps->visit.is_real && !multiplies(subject, target)) ||
           traits_is_entry(subject->url, &subject->traits, target);
}

void traps_note_new_link(Traps *traps, const Url *target)
{
    Visit *visit = &traps->visit;
    if (visit->is_page && !visit->is_fruitful && !visit->has_new_entry)
        visit->has_new_entry = traits_is_entry(visit->subject.url, &visit->subject.traits, target);
}

/* Adds the visit to one pattern's record. Of the barren or unindexable pages of an exact pattern,
 * only the first counts against the broader folder and ending patterns. So a thousand pages of
 * /forum/reply?id do not condemn /forum/topic?id, while one /print page in each of a hundred
 * folders does condemn /.../print. */
static void note_in(Pattern *pattern, PatternKind kind, const Visit *visit, bool is_first)
{
    PatternRecord *record = &pattern->record;
    const bool hears_bad_news = is_first || (kind != PATTERN_FOLDER && kind != PATTERN_ENDING);
    const bool combines = kind == PATTERN_GROWN && visit->subject.url->query.data;
    record->pages++;
    /* A PDF on a staging site must not make it look live. */
    record->indexable +=
        visit->worth == WORTH_INDEXABLE && (visit->is_page || kind != PATTERN_HOST);
    record->unindexable += visit->worth == WORTH_UNINDEXABLE && hears_bad_news;
    if (visit->is_fruitful || visit->has_new_entry || (visit->is_mirrored && kind != PATTERN_HOST))
        record_note_fruitful(record, combines);
    else if (visit->is_page && !visit->is_mirrored && hears_bad_news)
        record_note_barren(record);
    if (visit->only_seemed_new)
        record->streak = 0;
}

/* A real page was reached only through pages that nothing vouched for, as a post may be through
 * /2019/ and /2019/03/. Their patterns have proved useful, and get a larger allowance. */
static void credit_referrers(Traps *traps, const Subject *real)
{
    g_autoptr(GString) text = g_string_new(NULL);
    UrlRow row = *real->row;
    for (int step = 0; step < CREDITED_PAGES && !(row.flags & URL_VOUCHED); step++) {
        if (!row.parent || !urls_get(traps->urls, row.parent, &row, text))
            return;
        const Url url = url_view(span_of_string(text));
        const Subject referrer = traps_subject(traps, &url, &row);
        for (PatternKind kind = 0; kind < PATTERN_HOST; kind++) {
            if (referrer.of[kind] && referrer.of[kind] != real->of[kind]) {
                record_note_lead(&referrer.of[kind]->record);
                patterns_touch(traps->patterns, referrer.of[kind]);
            }
        }
    }
}

void traps_end_visit(Traps *traps)
{
    const Visit *visit = &traps->visit;
    const Subject *subject = &visit->subject;
    if (!visit->is_judged)
        return;
    const bool is_first = subject->of[PATTERN_EXACT]->record.pages == 0;
    for (PatternKind kind = 0; kind < PATTERN_KINDS; kind++) {
        /* An old version counts for PATTERN_VERSIONS and its host alone. Any other page counts for
         * all but PATTERN_VERSIONS, even if its URL names a revision. */
        const bool counts =
            kind == PATTERN_HOST || (kind == PATTERN_VERSIONS) == subject->is_old_version;
        if (subject->of[kind] && counts) {
            note_in(subject->of[kind], kind, visit, is_first);
            patterns_touch(traps->patterns, subject->of[kind]);
        }
    }
    /* Every old version may link to a search of its own, which is no reason to fetch more of them.
     */
    const bool is_derived = subject->version.is_version || subject->traits.search;
    if (visit->is_fruitful && visit->worth == WORTH_INDEXABLE && !is_derived &&
        !(subject->row->flags & URL_VOUCHED))
        credit_referrers(traps, subject);
}

/* A redirect counts as a barren page of its host. Otherwise a trap that puts one before each page
 * would get twice as many requests. */
void traps_note_redirect(Traps *traps, const Url *url, const UrlRow *row)
{
    if (row->flags & (URL_VOUCHED | URL_DUE) || !(row->flags & URL_FOLLOWED))
        return;
    Pattern *host = traps_host_pattern(traps, url);
    host->record.barren++;
    patterns_touch(traps->patterns, host);
}
