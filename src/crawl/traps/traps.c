/* Decides whether a URL is fetched, postponed or cut. */
#include "crawl/traps/traps.h"

#include "crawl/traps/state.h"
#include "frontier/strategy.h"

enum {
    /* A trap can make up subdomains without end. New hosts are all fetched at once, so thousands
     * would be asked before the first pages showed it. Each new subdomain therefore counts as this
     * many barren pages in advance. */
    PAGES_OF_A_NEW_HOST = 4,
    /* A pattern that all subdomains share needs this many good pages for is_shielded(). One would
     * be too little evidence for asking hundreds of hosts at once. */
    PAGES_TO_SHIELD_SUBDOMAINS = 32,
    /* From this many values on, a query that grew link by link looks like a choice of filters. */
    VALUES_OF_FILTERS = 3,
};

Traps *traps_new(Db *db, UrlTable *urls, const Settings *settings)
{
    Traps *traps = g_new(Traps, 1);
    *traps = (Traps){
        .db = db,
        .urls = urls,
        .settings = settings,
        .patterns = patterns_open(db),
        .copies = copies_new(),
        .novelty = novelty_new(),
        .base = g_string_new(NULL),
        .text = g_string_new(NULL),
    };
    return traps;
}

void traps_free(Traps *traps)
{
    patterns_close(traps->patterns);
    copies_free(traps->copies);
    novelty_free(traps->novelty);
    g_string_free(traps->base, TRUE);
    g_string_free(traps->text, TRUE);
    g_free(traps);
}

void traps_flush(Traps *traps)
{
    patterns_flush(traps->patterns);
}

bool traps_is_exempt(const Traps *traps, const Url *url)
{
    return settings_first_match(traps->settings->not_traps, url->text) != NULL;
}

Pattern *traps_host_pattern(Traps *traps, const Url *url)
{
    pattern_write_host(url, settings_join_subdomains(traps->settings), traps->text);
    return patterns_get(traps->patterns, traps->text->str);
}

Subject traps_subject(Traps *traps, const Url *url, const UrlRow *row)
{
    Subject subject = {
        .url = url, .row = row, .traits = traits_of(url), .version = versions_read(url)};
    subject.is_old_version =
        subject.version.is_version && copies_know(traps->copies, subject.version.page);
    const PatternBase base =
        pattern_base(url, settings_join_subdomains(traps->settings), traps->base);
    for (PatternKind kind = 0; kind < PATTERN_KINDS; kind++) {
        const bool applies = (kind != PATTERN_VERSIONS || subject.version.is_version) &&
                             (kind != PATTERN_GROWN || row->flags & URL_GROWN);
        if (applies && pattern_write(kind, &base, traps->text))
            subject.of[kind] = patterns_get(traps->patterns, traps->text->str);
    }
    return subject;
}

/* The worst standing among a URL's patterns, and which has it. */
typedef struct {
    Standing standing;
    Pattern *pattern;
    Reason reason;
} Finding;

static void keep_worse(Finding *finding, Finding other)
{
    if (other.standing > finding->standing)
        *finding = other;
}

/* The sampling rule. It spares seeds and listed URLs, and any host without an indexable page: on a
 * staging site every page is noindex, which is no reason to skip it. */
static void judge_as_sample(const Subject *subject, Finding *finding)
{
    const UrlRow *row = subject->row;
    if (subject->of[PATTERN_HOST]->record.indexable == 0 || row->depth == 0 ||
        row->flags & (URL_IN_SITEMAP | URL_LISTED))
        return;
    const bool is_a_view = subject->traits.values > 1 || subject->is_old_version;
    const PatternKind first = subject->is_old_version ? PATTERN_VERSIONS : PATTERN_EXACT;
    for (PatternKind kind = first; kind < PATTERN_HOST; kind++) {
        Pattern *pattern = subject->of[kind];
        if (!pattern || kind == PATTERN_GROWN)
            continue;
        const Standing standing = record_standing_as_sample(&pattern->record, is_a_view);
        keep_worse(finding, (Finding){standing, pattern, REASON_SAMPLED});
    }
}

static bool is_suspect(const Subject *subject, PatternKind kind)
{
    const UrlTraits *traits = &subject->traits;
    return kind == PATTERN_GROWN ||
           (kind != PATTERN_HOST && (traits->is_dated || traits->has_token || traits->values > 1));
}

/* If every page of /blog/#/... has been fruitful, its URLs are fetched even though a calendar has
 * exhausted a broader pattern, such as the whole host's. */
static bool is_shielded(const Subject *subject)
{
    const int64_t least_pages = traps_joins_subdomains(subject) ? PAGES_TO_SHIELD_SUBDOMAINS : 1;
    for (PatternKind kind = PATTERN_EXACT; kind < PATTERN_HOST; kind++) {
        const Pattern *pattern = subject->of[kind];
        if (pattern && pattern->record.pages > 0)
            return pattern->record.barren == 0 && pattern->record.pages >= least_pages;
    }
    return false;
}

/* The trap rule. The host's own pattern is the last resort, for traps whose URLs have no shape in
 * common. It counts only once it is exhausted, since a host in doubt would have all its URLs
 * postponed. */
static void judge_as_trap(const Subject *subject, Finding *finding)
{
    if (subject->row->flags & URL_VOUCHED)
        return;
    const PatternKind last = is_shielded(subject) ? PATTERN_GROWN : PATTERN_HOST;
    for (PatternKind kind = PATTERN_GROWN; kind <= last; kind++) {
        Pattern *pattern = subject->of[kind];
        if (!pattern)
            continue;
        const Standing standing =
            record_standing_as_trap(&pattern->record, is_suspect(subject, kind));
        if (kind != PATTERN_HOST || standing == STANDING_EXHAUSTED)
            keep_worse(finding, (Finding){standing, pattern, REASON_TRAP});
    }
}

static Finding judge(const Subject *subject)
{
    Finding finding = {0};
    judge_as_sample(subject, &finding);
    judge_as_trap(subject, &finding);
    return finding;
}

/* Old versions (?oldid=7), searches (?q=otter) and stacked filters (?a=1&b=2&c=3) are postponed
 * even before any of their pages has been fetched. */
static bool is_doubtful_by_its_looks(const Subject *subject)
{
    const UrlRow *row = subject->row;
    if (subject->version.is_version)
        return row->depth > 0;
    const bool is_filtered = row->flags & URL_GROWN && subject->traits.values >= VALUES_OF_FILTERS;
    return !(row->flags & URL_VOUCHED) && (is_filtered || subject->traits.search);
}

static void note_postponement(Traps *traps, const Subject *subject)
{
    for (PatternKind kind = 0; kind < PATTERN_KINDS; kind++) {
        if (subject->of[kind]) {
            subject->of[kind]->record.postponed++;
            patterns_touch(traps->patterns, subject->of[kind]);
        }
    }
}

/* Most URLs are cleared by this, without a look at their patterns. */
static bool is_beyond_doubt(Traps *traps, const Url *url, const UrlRow *row)
{
    if (row->flags & (URL_SITEMAP | URL_DUE) || traps_is_exempt(traps, url))
        return true;
    return row->flags & URL_VOUCHED && traps_host_pattern(traps, url)->record.unindexable == 0 &&
           !versions_read(url).is_version;
}

TrapVerdict traps_judge(Traps *traps, const Url *url, const UrlRow *row, bool is_first_of_host)
{
    if (is_beyond_doubt(traps, url, row))
        return (TrapVerdict){0};
    const Subject subject = traps_subject(traps, url, row);
    const Finding finding = judge(&subject);
    if (rank_is_postponed(row->rank))
        return finding.standing == STANDING_EXHAUSTED
                   ? (TrapVerdict){.cut = finding.reason, .pattern = finding.pattern}
                   : (TrapVerdict){0};
    Pattern *host = subject.of[PATTERN_HOST];
    const bool is_new_subdomain =
        is_first_of_host && traps_joins_subdomains(&subject) && !(row->flags & URL_VOUCHED);
    if (finding.standing == STANDING_GOOD && !is_new_subdomain &&
        !is_doubtful_by_its_looks(&subject))
        return (TrapVerdict){0};
    host->record.barren += is_new_subdomain ? PAGES_OF_A_NEW_HOST : 0;
    note_postponement(traps, &subject);
    return (TrapVerdict){.postpone = true};
}

void traps_note_cut(Traps *traps, TrapVerdict verdict)
{
    verdict.pattern->record.cut++;
    verdict.pattern->record.is_sampled = verdict.cut == REASON_SAMPLED;
    patterns_touch(traps->patterns, verdict.pattern);
}

/* No row stores the pattern that cut it. It is taken to be the narrowest that has cut any. */
static Pattern *find_cut_pattern(Traps *traps, const Url *url, const UrlRow *row)
{
    const Subject subject = traps_subject(traps, url, row);
    for (PatternKind kind = 0; kind < PATTERN_KINDS; kind++)
        if (subject.of[kind] && subject.of[kind]->record.cut > 0)
            return subject.of[kind];
    return NULL;
}

void traps_note_release(Traps *traps, const Url *url, const UrlRow *row)
{
    Pattern *pattern = find_cut_pattern(traps, url, row);
    if (!pattern)
        return;
    pattern->record.cut--;
    patterns_touch(traps->patterns, pattern);
}

const char *traps_cut_pattern(Traps *traps, const Url *url, const UrlRow *row)
{
    const Pattern *pattern = find_cut_pattern(traps, url, row);
    return pattern ? pattern->text : NULL;
}
