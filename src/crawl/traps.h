/* Applies the rules of frontier/trap.h to a crawl, and keeps their records. */
#pragma once

#include "crawl/admit.h"
#include "frontier/copies.h"
#include "store/patterns.h"

Traps *traps_new(Db *db);
void traps_free(Traps *traps);
void traps_flush(Crawl *crawl);

/* As pattern_of(), for a URL with these flags. */
PatternShape traps_pattern(const Settings *settings, const Url *url, unsigned flags, GString *text);

/* Whether a URL whose turn has come is to be cut. */
bool traps_cut(Crawl *crawl, const Url *url, const UrlRow *row);
void traps_count_cut(Crawl *crawl, const Url *url, const UrlRow *row, int change);

/* Facets show the same goods in ever new choices, so their text must pass a harder test. */
typedef enum {
    MIXTURE_NONE,
    MIXTURE_LIKELY,  /* it must have a new passage */
    MIXTURE_CERTAIN, /* its text does not count */
} Mixture;

/* A page while its links are admitted. */
typedef struct {
    const Url *url;
    PatternShape shape;
    Pattern *pattern;    /* NULL if the URL has none */
    int64_t last_serial; /* later patterns were first met on this page */
    bool again;
    bool is_exempt;
    bool wants_text;
    bool judges_text; /* within its pattern */
    Mixture mixture;
    CopyPlace place;
    Copy copy;
    Novelty novelty;
} TrapVisit;

/* A page that is visited again says nothing new of its pattern, and vouches for nothing in it. */
TrapVisit traps_begin_visit(Crawl *crawl, const Url *url, const UrlRow *row);
void traps_read_text(Crawl *crawl, TrapVisit *visit, const HtmlPage *page);

/* Whether every link of the page is beyond suspicion. If not, they go through traps_admit(). */
static inline bool traps_vouches_for_all(const TrapVisit *visit)
{
    const PatternKind kind = visit->shape.kind;
    return !visit->copy.number &&
           (!visit->pattern ||
            (visit->novelty.text && (kind == PATTERN_PLAIN || kind == PATTERN_COPIES)));
}

/* Equal for copies that judge a link alike, so that only the first of them needs to. 0 for a page
 * that is no copy. */
uint64_t traps_kind_of_copy(const TrapVisit *visit);

Admitted traps_admit(Crawl *crawl, TrapVisit *visit, const Url *url, Arrival arrival);
void traps_end_visit(TrapVisit *visit);

/* What a redirect's target takes over from its source. */
unsigned traps_redirect_flags(Crawl *crawl, const UrlRow *source, const Url *target);
