/* The one way in which a feature attaches to the core: a table of functions, and private state that
 * each of them gets first. Any function may be NULL. Extensions are called in the order in which
 * they attached. They may call the stages of the pipeline; the core never names one. */
#pragma once

#include "crawl/pipeline/state.h"
#include "web/mime.h"

/* A 2xx response that has just been recorded with its links. */
typedef struct {
    const Job *job;
    const UrlRow *row; /* as it was before */
    const Response *response;
    const MimeType *type;
    const HtmlPage *page; /* NULL if the body is not one */
    bool nofollow;
} RecordedPage;

typedef struct {
    void (*free)(void *state);

    /* Background work. work() is called at every turn, and does a few milliseconds of whatever is
     * due. The crawl is not done until work_time() is USEC_NEVER. */
    Usec (*work_time)(const void *state);
    void (*work)(void *state);

    /* What it writes here is part of the commit. */
    void (*before_commit)(void *state, bool is_last);

    /* It is told of what the crawl learns. */
    void (*url_added)(void *state, const Host *host, Span url, const UrlRow *row);
    void (*url_changed)(void *state, const Host *host, const UrlRow *before, const UrlRow *after);
    void (*scope_grew)(void *state, const ScopeRule *rule);
    /* Called after each response, changed or not. */
    void (*pace_changed)(void *state, const Host *host);

    /* It may hold requests back: all of them, by the budget, by URL or by host. If may_start() says
     * no, the extension wakes the host later. */
    bool (*holds_back)(const void *state);
    bool (*is_out_of_budget)(const void *state);
    bool (*is_elsewhere)(const void *state, const Host *host, const UrlRow *row);
    void (*adjust_pace)(const void *state, Host *host);
    bool (*may_start)(void *state, Host *host, const AddressList *addresses);

    /* It may shape a request for a URL. needs_body() forbids a conditional one. */
    void (*prepare_request)(void *state, Job *job, const UrlRow *row);
    bool (*needs_body)(void *state, UrlId id);

    /* It may ask for bodies: of a type that page_recorded() will read; or of any request, which the
     * crawl then sees no more of than it `wanted`. */
    bool (*reads_type)(const void *state, const MimeType *type);
    size_t (*body_limit)(const void *state, const Job *job, const Response *response,
                         size_t wanted);
    void (*transfer_ended)(void *state, const Job *job, const Response *response);

    /* It may take a page's job, and then returns true. The page stays queued until the extension
     * calls url_request_record_deferred(). */
    bool (*defers_page)(void *state, Job *job, const Response *response);

    /* It may record a URL's outcome in the core's place, and then returns true. */
    bool (*takes_response)(void *state, const Job *job, const UrlRow *row,
                           const Response *response);
    bool (*takes_refusal)(void *state, const Job *job, const UrlRow *row, Reason reason,
                          bool parked);

    /* It is told of what is recorded. page_recorded() returns why it did not read all of the body.
     * response_recorded() follows a response, of any status, that no extension took. */
    Reason (*page_recorded)(void *state, const RecordedPage *page);
    void (*response_recorded)(void *state, const Job *job, const UrlRow *row);

    /* It is told of sitemaps and feeds. url_dated() gets an entry's lastmod, and returns when the
     * sitemap is worth reading again for that entry's sake, or 0. The earliest such time is then
     * given to sitemap_read(). */
    Usec (*url_dated)(void *state, UrlId id, const Url *url, Usec modified);
    void (*listing_changed)(void *state, bool may_have_dropped_entries);
    void (*sitemap_read)(void *state, const Job *job, const UrlRow *row, Usec read_again_at);
} Extension;

typedef struct {
    const Extension *hooks;
    void *state;
} Attached;

/* The crawl frees the state, with Extension.free. */
void extension_attach(Crawl *crawl, const Extension *hooks, void *state);
void extensions_free(Crawl *crawl);

/* Runs the next statement with `each` as every Attached that has this function. */
#define FOR_EACH_EXTENSION(crawl, hook, each)                                                      \
    for (const Attached *(each) = (const Attached *)(void *)(crawl)->extensions->data;             \
         (each)->hooks; (each)++)                                                                  \
        if ((each)->hooks->hook)

/* Calls a function that returns nothing, in every extension that has it. */
#define EXTENSIONS_TELL(crawl, hook, ...)                                                          \
    do {                                                                                           \
        FOR_EACH_EXTENSION (crawl, hook, told)                                                     \
            told->hooks->hook(told->state, __VA_ARGS__);                                           \
    } while (false)

/* These ask every extension, and combine the replies in the obvious way. */
Usec extensions_work_time(const Crawl *crawl);
void extensions_work(Crawl *crawl);
bool extensions_hold_back(const Crawl *crawl);
bool extensions_are_out_of_budget(const Crawl *crawl);
bool extensions_say_elsewhere(const Crawl *crawl, const Host *host, const UrlRow *row);
bool extensions_let_start(Crawl *crawl, Host *host, const AddressList *addresses);
bool extensions_need_body(Crawl *crawl, UrlId id);
bool extensions_read_type(const Crawl *crawl, const MimeType *type);
size_t extensions_body_limit(const Crawl *crawl, const Job *job, const Response *response,
                             size_t wanted);
bool extensions_defer_page(Crawl *crawl, Job *job, const Response *response);
bool extensions_take_response(Crawl *crawl, const Job *job, const UrlRow *row,
                              const Response *response);
bool extensions_take_refusal(Crawl *crawl, const Job *job, const UrlRow *row, Reason reason,
                             bool parked);
Reason extensions_read_page(Crawl *crawl, const RecordedPage *page);
Usec extensions_date_url(Crawl *crawl, UrlId id, const Url *url, Usec modified);
