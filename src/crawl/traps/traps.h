/* The trap detector. It learns from each page that is fetched (visit.c), and is asked about
 * each URL whose turn has come (traps.c). frontier/traps/record.h states its two rules.
 *
 * A real page, one that is indexable and says something new, vouches for the URLs that it links to.
 * Those are never cut as a trap. */
#pragma once

#include "crawl/settings.h"
#include "frontier/traps/traits.h"
#include "store/patterns.h"
#include "store/urls.h"
#include "web/html/html.h"

typedef struct Traps Traps;

/* `urls` is only read, and only during visits. */
Traps *traps_new(Db *db, UrlTable *urls, const Settings *settings);
void traps_free(Traps *traps);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Traps, traps_free)

/* Due before a commit. */
void traps_flush(Traps *traps);

/* What to do with a URL whose turn has come. With neither, it is fetched. */
typedef struct {
    bool postpone;    /* move it to the end of the queue; no URL is cut before it has been there */
    Reason cut;       /* REASON_TRAP or REASON_SAMPLED */
    Pattern *pattern; /* that it is cut under; valid until the next flush */
} TrapVerdict;

TrapVerdict traps_judge(Traps *traps, const Url *url, const UrlRow *row, bool is_first_of_host);

/* These keep the counts of the traps view. */
void traps_note_cut(Traps *traps, TrapVerdict verdict);
void traps_note_release(Traps *traps, const Url *url, const UrlRow *row);

/* The pattern that a URL was cut under, or NULL if that is not known. */
const char *traps_cut_pattern(Traps *traps, const Url *url, const UrlRow *row);

/* A visit is one successful response: begin, read it if it is HTML, ask about its links, end. The
 * URL and the row must last until then. Returns whether the page must be read with its text. */
bool traps_begin_visit(Traps *traps, const Url *url, const UrlRow *row);
void traps_read_page(Traps *traps, const HtmlPage *page, bool noindex);
void traps_end_visit(Traps *traps);

typedef enum {
    VOUCHES_FOR_NONE,
    VOUCHES_FOR_SOME, /* traps_vouches_for() says which */
    VOUCHES_FOR_NEW,  /* those that are not known yet */
    VOUCHES_FOR_ALL,
} Vouching;

Vouching traps_vouching(const Traps *traps);
bool traps_vouches_for(const Traps *traps, const Url *target);

/* The page vouched for a URL that was not known before. */
void traps_note_new_link(Traps *traps, const Url *target);

void traps_note_redirect(Traps *traps, const Url *url, const UrlRow *row);
