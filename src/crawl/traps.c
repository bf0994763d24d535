#include "crawl/traps.h"

#include "base/hash.h"

#define PAIR_SLOTS ((size_t)1 << 18)

enum {
    MAX_ANCHORS = 1000,
    /* A site may well serve itself this many times, once for each country. */
    HARMLESS_COPIES = 16,
    /* A host costs its robots.txt and some pages before any is known to be barren. */
    PAGES_OF_A_COPIED_HOST = 8,
};

struct Traps {
    PatternTable *patterns;
    Copies *copies;
    Memo word_pairs;
    GString *text;
};

Traps *traps_new(Db *db)
{
    Traps *traps = g_new0(Traps, 1);
    traps->patterns = patterns_open(db);
    traps->copies = copies_new();
    memo_init(&traps->word_pairs, PAIR_SLOTS);
    traps->text = g_string_new(NULL);
    return traps;
}

void traps_free(Traps *traps)
{
    patterns_close(traps->patterns);
    copies_free(traps->copies);
    memo_clear(&traps->word_pairs);
    g_string_free(traps->text, TRUE);
    g_free(traps);
}

void traps_flush(Crawl *crawl)
{
    patterns_flush(crawl->traps->patterns);
}

PatternShape traps_pattern(const Settings *settings, const Url *url, unsigned flags, GString *text)
{
    const bool join_subdomains = settings_join_subdomains(settings);
    return flags & URL_FROM_COPY ? pattern_of_copies(url, join_subdomains, text)
                                 : pattern_of(url, flags & URL_GROWN, join_subdomains, text);
}

/* NULL if the URL has no pattern. Leaves its text in traps->text. */
static Pattern *find_pattern(Crawl *crawl, const Url *url, unsigned flags, PatternShape *shape)
{
    Traps *traps = crawl->traps;
    *shape = traps_pattern(crawl->settings, url, flags, traps->text);
    return shape->kind == PATTERN_NONE ? NULL : patterns_get(traps->patterns, traps->text->str);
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
    const Pattern *pattern = find_pattern(crawl, url, row->flags, &shape);
    return pattern && trap_is_exhausted(&pattern->record, &shape) && !is_exempt(crawl, url);
}

void traps_count_cut(Crawl *crawl, const Url *url, const UrlRow *row, int change)
{
    PatternShape shape;
    Pattern *pattern = find_pattern(crawl, url, row->flags, &shape);
    if (!pattern)
        return;
    pattern->record.cut = MAX(pattern->record.cut + change, 0);
    patterns_touch(crawl->traps->patterns, pattern);
}

static bool is_known_in_another_order(Crawl *crawl, const Url *url)
{
    GString *text = crawl->traps->text;
    if (!pattern_swap_last_two(url, text))
        return false;
    const Url swapped = url_view(span_of_string(text));
    return admit_knows(crawl, &swapped);
}

static Mixture mixture_of(Crawl *crawl, const TrapVisit *visit, const UrlRow *row)
{
    if (!pattern_combines(&visit->shape) || !(row->flags & URL_GROWN))
        return MIXTURE_NONE;
    if (visit->shape.kind == PATTERN_PATHS)
        return is_known_in_another_order(crawl, visit->url) ? MIXTURE_LIKELY : MIXTURE_NONE;
    /* Judged mildly, a second page would vouch for a filter in the place of its number. */
    if (row->flags & URL_VOUCHED)
        return visit->shape.is_paged && visit->shape.values > 2 ? MIXTURE_LIKELY : MIXTURE_NONE;
    return visit->shape.values > 2 && is_known_in_another_order(crawl, visit->url) ? MIXTURE_CERTAIN
                                                                                   : MIXTURE_LIKELY;
}

TrapVisit traps_begin_visit(Crawl *crawl, const Url *url, const UrlRow *row)
{
    Traps *traps = crawl->traps;
    const bool again = row->flags & URL_DUE;
    TrapVisit visit = {
        .url = url, .again = again, .is_exempt = is_exempt(crawl, url), .novelty.text = !again};
    if (visit.is_exempt)
        return visit;
    visit.pattern = find_pattern(crawl, url, row->flags, &visit.shape);
    visit.place = copies_place(url, &visit.shape, span_of_string(traps->text));
    visit.last_serial = patterns_last_serial(traps->patterns);
    if (visit.pattern && !again) {
        visit.mixture = mixture_of(crawl, &visit, row);
        visit.judges_text =
            visit.shape.kind != PATTERN_COPIES &&
            (visit.mixture || trap_wants_text(&visit.pattern->record, &visit.shape));
        patterns_touch(traps->patterns, visit.pattern);
    }
    visit.wants_text = visit.judges_text || copies_wants_text(traps->copies, &visit.place);
    return visit;
}

static bool has_new_anchor(Crawl *crawl, const Wording *wording, const HtmlPage *page,
                           uint64_t seed)
{
    bool any_new = false;
    for (size_t i = 0; i < MIN(page->link_count, MAX_ANCHORS); i++)
        any_new |=
            patterns_add_text(crawl->db, wording_digest(wording, page->links[i].anchor, seed));
    return any_new;
}

/* A filter page links to the filters not yet chosen, and a calendar has its teasers, so that the
 * whole text differs on every one. There, the prose or an anchor has to be new by itself. */
static bool has_new_text(Crawl *crawl, const TrapVisit *visit, const HtmlPage *page)
{
    if (visit->mixture == MIXTURE_CERTAIN)
        return false;
    const bool in_parts = pattern_combines(&visit->shape) || visit->shape.year != 0;
    const Span text = in_parts ? page->prose : page->text;
    const Wording wording = trap_wording(visit->url, &visit->shape);
    const uint64_t seed = hash_fingerprint(span_of(visit->pattern->text));
    const uint64_t title = wording_digest(&wording, page->title, seed);
    const bool is_new = visit->mixture
                            ? wording_has_new_passage(&wording, text, &crawl->traps->word_pairs,
                                                      seed ^ hash_secret())
                            : patterns_add_text(crawl->db, wording_digest(&wording, text, title));
    return is_new || (in_parts && has_new_anchor(crawl, &wording, page, seed));
}

void traps_read_text(Crawl *crawl, TrapVisit *visit, const HtmlPage *page)
{
    if (visit->is_exempt)
        return;
    visit->copy = copies_note(crawl->traps->copies, &visit->place, visit->url, &visit->shape, page);
    if (visit->judges_text)
        visit->novelty.text = has_new_text(crawl, visit, page);
    if (visit->shape.kind == PATTERN_COPIES)
        visit->novelty = (Novelty){.text = !visit->copy.number, .is_harmless = true};
}

uint64_t traps_kind_of_copy(const TrapVisit *visit)
{
    if (!visit->copy.number)
        return 0;
    const uint64_t traits[] = {
        visit->pattern ? (uint64_t)visit->pattern->serial + 1 : 0,
        visit->shape.codes,
        visit->shape.values,
        visit->novelty.text,
    };
    return memo_key((Span){(const char *)traits, sizeof traits}, hash_secret());
}

/* A link of a page, with the pattern that its target falls under. */
typedef struct {
    const Url *url;
    Arrival arrival;
    PatternShape shape;
    Pattern *pattern;
} Target;

/* New hosts are all fetched at once, so waiting for their pages would cut a trap of subdomains far
 * too late. They count as barren when they are found; one fruitful page undoes that. */
static Admitted admit_subdomain(Crawl *crawl, Target *target, Pattern *pattern, int pages)
{
    target->arrival.cut_as_trap =
        trap_is_exhausted(&pattern->record, &target->shape) && !is_exempt(crawl, target->url);
    const Admitted admitted = admit(crawl, target->url, &target->arrival);
    pattern->record.barren += admitted.newly_queued ? pages : 0;
    patterns_touch(crawl->traps->patterns, pattern);
    return admitted;
}

static bool is_another_subdomain(const TrapVisit *visit, const Target *target)
{
    return visit->shape.any_subdomain && target->shape.any_subdomain &&
           !span_equal(target->url->host, visit->url->host);
}

/* Whether the target may have been made up for this one answer: no pattern would hold its like. */
static bool may_be_made_up(const TrapVisit *visit, const Target *target)
{
    if (!target->pattern || (target->shape.codes && target->shape.codes != visit->shape.codes) ||
        (visit->copy.of_other_host && is_another_subdomain(visit, target)))
        return true;
    return target->pattern->record.pages == 0 && target->pattern->serial > visit->last_serial;
}

/* A copy does not vouch for such a URL, and those that it is the first to name are one pattern. */
static Admitted admit_from_copy(Crawl *crawl, TrapVisit *visit, Target *target)
{
    if (admit_knows(crawl, target->url))
        return admit(crawl, target->url, &target->arrival);
    target->arrival.flags |= URL_FROM_COPY;
    Pattern *pattern = find_pattern(crawl, target->url, URL_FROM_COPY, &target->shape);
    if (visit->copy.of_other_host && is_another_subdomain(visit, target))
        return admit_subdomain(crawl, target, pattern, PAGES_OF_A_COPIED_HOST);

    const Admitted admitted = admit(crawl, target->url, &target->arrival);
    if (admitted.newly_queued && pattern == visit->pattern)
        visit->novelty.is_harmless = visit->copy.number < HARMLESS_COPIES;
    else if (admitted.newly_queued && !trap_is_exhausted(&pattern->record, &target->shape))
        visit->novelty.links = true;
    return admitted;
}

static bool stays_within(const TrapVisit *visit, const Target *target)
{
    return target->pattern && visit->pattern &&
           (target->pattern == visit->pattern ||
            trap_link_is_hollow(&visit->shape, &target->shape, &target->pattern->record));
}

static bool text_vouches(const TrapVisit *visit, const Target *target)
{
    const bool may_be_one_more_filter = visit->mixture && visit->shape.kind == PATTERN_PATHS;
    return visit->novelty.text && !may_be_one_more_filter &&
           trap_text_vouches(&visit->shape, &target->shape);
}

Admitted traps_admit(Crawl *crawl, TrapVisit *visit, const Url *url, Arrival arrival)
{
    Target target = {.url = url, .arrival = arrival};
    target.pattern = find_pattern(crawl, url, arrival.grown ? URL_GROWN : 0, &target.shape);
    if (visit->copy.number && may_be_made_up(visit, &target))
        return admit_from_copy(crawl, visit, &target);
    const bool within = stays_within(visit, &target);
    if (within && !visit->novelty.text && is_another_subdomain(visit, &target))
        return admit_subdomain(crawl, &target, visit->pattern, 1);
    if (!within || text_vouches(visit, &target))
        target.arrival.flags |= URL_VOUCHED;
    const Admitted admitted = admit(crawl, url, &target.arrival);
    visit->novelty.links |= admitted.newly_queued && !within;
    visit->novelty.hollow_links |=
        admitted.newly_queued && within && target.pattern != visit->pattern;
    return admitted;
}

unsigned traps_redirect_flags(Crawl *crawl, const UrlRow *source, const Url *target)
{
    const bool from_copy = source->flags & URL_FROM_COPY && !admit_knows(crawl, target);
    return (source->flags & URL_VOUCHED) | (from_copy ? URL_FROM_COPY : 0);
}

void traps_end_visit(TrapVisit *visit)
{
    if (visit->pattern && !visit->again)
        trap_note_page(&visit->pattern->record, &visit->shape, visit->novelty);
}
