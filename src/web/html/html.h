/* Reads an HTML page as a browser without scripting would: bytes in, facts out. */
#pragma once

#include "web/charset.h"
#include "web/directives.h"
#include "web/html/document.h"
#include "web/link.h"
#include "web/reason.h"
#include "web/url.h"

#include <stdint.h>

/* Links past this many are dropped, and the page is marked as truncated. */
#define HTML_MAX_LINKS 250000
/* Images past this many are not listed. */
#define HTML_MAX_IMAGES 256
/* A title, anchor or rel is cut to this many bytes, at the end of a character. */
#define HTML_MAX_PHRASE 4096
/* A base element whose URL is longer is ignored. */
#define HTML_MAX_BASE 8192

/* What to do with a page that the skimmer cannot read exactly. */
typedef enum {
    /* Read it in source order, and mark it with REASON_PARSER. */
    HTML_GUESS,
    /* Give up, as also on a page so large or dense that it would hold up the event loop. */
    HTML_BE_BRIEF,
    /* Run gumbo, which a hostile page can make end the process: see bound.h. */
    HTML_USE_GUMBO,
} HtmlEffort;

/* The longest page of which HTML_BE_BRIEF gives the document or the text. */
#define HTML_BRIEF_LENGTH_WITH_TREE ((size_t)3 << 20)

typedef struct {
    HtmlEffort effort;
    const Charset *charset; /* from the Content-Type; NULL if it states none */
    bool xhtml;             /* served as application/xhtml+xml */
    bool gumbo_only;        /* turns the skimmer off, so HTML_GUESS too runs gumbo */
    bool assets;            /* also report images, scripts and styles */
    bool text;              /* also collect the visible text */
    bool document;          /* also build the tree */
    bool lines;             /* and give its elements their lines */
} HtmlOptions;

/* The arguments of html_read(), for a page that another process is to read. */
typedef struct {
    Span body;
    HtmlOptions options;
} HtmlTask;

/* All text is valid UTF-8 without NUL; but for URLs, its ASCII white space is collapsed. A link's
 * anchor and rel may be empty, but are never absent.
 *
 * A new pointer or Span, here or in Link, must be added to packing.c. */
typedef struct HtmlPage {
    const Link *links; /* in document order */
    size_t link_count;
    Span title; /* absent if the page has none */
    Span base;  /* the href of the first base element that has one, or absent */
    const Charset *charset;
    Directives directives;
    HubLinks hub_links;

    /* Equal for pages with the same title and visible text, white space in the text aside,
     * whichever parser read them. Always set. */
    uint64_t text_digest;
    uint64_t body_digest;   /* the same without the title */
    uint64_t images_digest; /* of the file names of its images, in order */
    /* With HtmlOptions.text: the visible text, and the part of it that is outside links and in
     * REGION_CONTENT. */
    Span text;
    Span prose; /* a line for each block, and for each stretch between links */
    /* Likewise: the src of each image. */
    const Span *images;
    size_t image_count;
    const Document *document; /* with HtmlOptions.document; otherwise it may be NULL */

    Reason cut; /* REASON_PARSER, REASON_TRUNCATED or REASON_NONE */

    /* For the differential tests and the benchmark. */
    bool skimmed; /* gumbo was not needed */
    /* The skimmer followed the standard at an end tag that gumbo may misread. For one, gumbo takes
     * all names that it does not know for the same, so that </x-a> closes an <x-b>. */
    bool corrects_gumbo;
} HtmlPage;

/* The text_digest of a page with this body_digest and this title. */
uint64_t html_text_digest(uint64_t body_digest, Span title);

/* Holds the buffers and caches that pages share. */
typedef struct HtmlReader HtmlReader;

HtmlReader *html_reader_new(void);
void html_reader_free(HtmlReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HtmlReader, html_reader_free)

/* RESPONSE_PADDING readable bytes, of any value, must follow `body`. The page may point into
 * `body`, and is valid until the next call. NULL only with HTML_BE_BRIEF. */
const HtmlPage *html_read(HtmlReader *reader, Span body, const HtmlOptions *options);

/* What the links of a page at `url` are relative to: its base element if that is a usable URL,
 * otherwise `url`. The result may point into `buffer`. */
Url html_base_url(const HtmlPage *page, const Url *url, GString *buffer);
