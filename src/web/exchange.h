/* What the crawl core and the network say to each other. Plain data: neither knows the other. */
#pragma once

#include "base/clock.h"
#include "base/decimal.h"
#include "web/address.h"
#include "web/reason.h"
#include "web/render_facts.h"
#include "web/url.h"

typedef struct {
    Url url;
    /* The only addresses that may be connected to, best first. Empty when only the proxy can
     * resolve the name. */
    AddressList addresses;
    /* "Name: value" lines for this request alone, ending in NULL; or NULL. They replace a
     * standing header of the same name. */
    char **headers;
    char *form;        /* if not NULL, it is sent by POST: as a form, unless a header says more */
    bool head;         /* HEAD instead of GET */
    bool is_preflight; /* OPTIONS instead of GET */
    bool is_probe;     /* only the status matters, so the page's language does not */
    bool last_for_a_time; /* the host's next request is far off: do not keep the connection */
    /* No delay is in force, so if a kept connection closes without an answer the request may go
     * again at once on a new one. Otherwise that is a REASON_RESET. */
    bool unpaced;
} Request;

typedef struct {
    Span name; /* as sent */
    Span value;
} HeaderField;

/* What went over the connection, secrets and all, for an archive. */
typedef struct {
    Span request; /* each with its first line and its empty one */
    Span head;
    Usec sent_at;
    Address address;
    bool has_address; /* not through a proxy */
    bool is_http2;    /* although the first lines say HTTP/1.1 */
    bool over_limit;  /* the body is cut because it passed its limit */
} Capture;

/* When a server's certificate is valid, in time since 1970. */
typedef struct {
    Usec start;
    Usec end;
} CertificateTerm;

typedef struct {
    /* The final status, once all its headers have arrived; otherwise 0. */
    int status;
    /* With no status, why there is none. With one, why the body is not whole: REASON_TRUNCATED (the
     * limit, or the server stopped early) or REASON_TIMEOUT. A declined body is no failure. */
    Reason failure;
    /* The failure was ours: no descriptor or port, a lost network, a suspend. There is no status,
     * and the request should be made again. */
    bool our_fault;
    const char *detail; /* the failure in words, free of secrets; or NULL */
    /* Why a browser, or another machine, may get a page where we got no status: a static phrase.
     * NULL if nothing suggests that. */
    const char *doubt;

    const HeaderField *fields; /* unfolded and trimmed, in order */
    size_t field_count;
    /* Without transfer coding, still in its content coding. Followed by RESPONSE_PADDING zero
     * bytes, so that scanners may read a whole vector past the end. */
    Span body;
    Usec wait;              /* from sending the request to the first byte of the answer */
    Usec duration;          /* of the whole transfer */
    const Capture *capture; /* if the fetcher was asked for it, and there is a status */
    /* All zero without TLS or without a status. */
    CertificateTerm certificate;
    /* The body's HTML, if the parser's process has read it: see run/parser/hard_pages.h. */
    const struct HtmlPage *page;
    const RenderFacts *render; /* if the page has been through the browser */
} Response;

#define RESPONSE_PADDING 64

/* The value of the first field of that name at or after index `*next`, which moves past it. Absent
 * if there is none. */
static inline Span response_next_field(const Response *response, Span name, size_t *next)
{
    while (*next < response->field_count) {
        const HeaderField *field = &response->fields[(*next)++];
        if (span_equal_nocase(field->name, name))
            return field->value;
    }
    return (Span){0};
}

static inline Span response_field(const Response *response, Span name)
{
    size_t next = 0;
    return response_next_field(response, name, &next);
}

/* What Content-Length says; -1 if nothing, or if a transfer coding overrides it (RFC 9112, 6.3). */
static inline int64_t response_stated_length(const Response *response)
{
    const bool chunked = response_field(response, SPAN("transfer-encoding")).data != NULL;
    return chunked ? -1 : decimal_value(response_field(response, SPAN("content-length")));
}

static inline bool response_is_rendered(const Response *response)
{
    return response->render && response->render->rendered;
}

/* The URL to which the page's script redirects, or NULL. */
static inline const char *response_navigation(const Response *response)
{
    return response->render ? response->render->navigation : NULL;
}

static inline bool response_redirects(const Response *response)
{
    const int status = response->status;
    return status == 301 || status == 302 || status == 303 || status == 307 || status == 308;
}

/* The answer to a name look-up. */
typedef struct {
    AddressList addresses; /* empty if it failed; IPv4 first, in an order that is always the same */
    Usec ttl;
    bool no_such_name;     /* the failure is an answer, which asking again will not change */
    bool resolver_is_down; /* the failure says nothing about the name */
} Resolution;
