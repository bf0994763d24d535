/* What traps.c and visit.c share. */
#pragma once

#include "crawl/traps/traps.h"
#include "frontier/traps/copies.h"
#include "frontier/traps/novelty.h"
#include "frontier/traps/pattern.h"
#include "frontier/traps/versions.h"

/* A URL with its patterns, which are valid until the next flush. */
typedef struct {
    const Url *url;
    const UrlRow *row;
    UrlTraits traits;
    Version version;
    bool is_old_version;        /* it names a revision of a page that has been fetched */
    Pattern *of[PATTERN_KINDS]; /* NULL where it has none */
} Subject;

/* Whether a page is worth having in a search index, which is what the sampling rule counts. */
typedef enum {
    WORTH_INDEXABLE,
    WORTH_UNINDEXABLE,
    WORTH_UNCLEAR, /* counts neither for nor against its pattern */
} Worth;

typedef struct {
    Subject subject;
    bool is_judged; /* false under --not-trap, and for a recrawl's visit */
    bool is_page;
    bool wants_text;
    bool is_fruitful;     /* something in it is new */
    bool is_mirrored;     /* it repeats a fruitful page, as /en-gb/a may /en/a */
    bool only_seemed_new; /* no exact copy, yet its text had nothing new */
    bool has_new_entry;   /* it is a numbered list, and led to a new URL */
    bool is_real;         /* fruitful and indexable */
    Worth worth;
    Vouching vouching;
} Visit;

struct Traps {
    Db *db;
    UrlTable *urls;
    const Settings *settings;
    PatternTable *patterns;
    Copies *copies;
    Novelty *novelty;
    Visit visit;
    GString *base;
    GString *text;
};

Subject traps_subject(Traps *traps, const Url *url, const UrlRow *row);
Pattern *traps_host_pattern(Traps *traps, const Url *url);

/* Whether its patterns are shared by all subdomains, as "*.a.test/about" is. */
static inline bool traps_joins_subdomains(const Subject *subject)
{
    return subject->of[PATTERN_HOST]->text[0] == '*';
}

/* By --not-trap. */
bool traps_is_exempt(const Traps *traps, const Url *url);
