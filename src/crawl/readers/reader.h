/* What a page reader is. It finds one kind of fact in each HTML page that is fetched, and writes it
 * to a table of its own. text.c is a short example, and src/README lists the steps to add one. */
#pragma once

#include "crawl/settings.h"
#include "store/schema.h"
#include "web/exchange.h"
#include "web/html/html.h"

/* An HTML page that came with a 2xx status. All of it is valid only during the call. */
typedef struct {
    UrlId id;
    HostId host;
    const Url *url;
    const Response *response; /* for its header fields */
    Span body;                /* without its content coding, but in its own encoding */
    const HtmlPage *html;     /* its links, title, encoding and robots directives */

    /* These two are only for a reader that says `needs_document`. */
    const Document *document;
    Url base; /* what its references are relative to */
} ReaderPage;

/* What readers hand back to the crawl. Each adds to what is there. */
typedef struct {
    /* Of Link: more links, recorded after the page's own. Their strings may point into the
     * document, and otherwise must last until the reader's next call. */
    GArray *links;
    int64_t changes; /* about the rows written: many bring the next commit forward */
    Reason cut;      /* REASON_TRUNCATED if a reader stopped at a limit of its own */
} ReaderOutput;

typedef struct {
    /* One word, which is stored with the pages that it has read. */
    const char *name;
    /* NULL if it is always on. Such a reader must not need the document, which takes time. */
    bool (*is_on)(const Settings *settings);
    /* Optional: text that differs whenever the settings would make it find something else, such as
     * a list of selectors. A recrawl then fetches whole pages again. The caller frees it. */
    char *(*variant)(const Settings *settings);
    bool needs_document;

    /* Optional: state that lasts for the run. */
    void *(*start)(const Settings *settings, Db *db);
    void (*stop)(void *state);

    /* The page's earlier rows are gone from every table that store/readers/tables.def lists.
     * NULL for a reader that only leaves its name. */
    void (*read)(void *state, Db *db, const ReaderPage *page, ReaderOutput *output);

    /* Optional, both or neither: work that looks at many pages together, and so waits until the
     * crawl has nothing to fetch. `work` does a slice of it, and returns about the rows written. */
    bool (*has_work)(void *state, Db *db);
    int64_t (*work)(void *state, Db *db);
} PageReader;

#define READER(name) extern const PageReader name##_reader;
#include "crawl/readers/readers.def"
#undef READER
