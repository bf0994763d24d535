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
    bool is_old_version;        /* of a page that was fetched before, in whatever version */
    Pattern *of[PATTERN_KINDS]; /* NULL where it has none */
} Subject;

typedef enum {
    WORTH_INDEXABLE,
    WORTH_UNINDEXABLE,
    WORTH_UNCLEAR, /* it says nothing about the other pages of its pattern */
} Worth;

typedef struct {
    Subject subject;
    bool is_judged; /* it is neither exempt nor a second visit */
    bool is_page;
    bool wants_text;
    bool is_fruitful;     /* something in it is new */
    bool is_mirrored;     /* it is one of the first copies of a fruitful page */
    bool only_seemed_new; /* until its text was read */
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
