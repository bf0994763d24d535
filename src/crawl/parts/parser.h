/* Decodes the body of a response, and parses it if it is a page. */
#pragma once

#include "crawl/readers/readers.h"
#include "web/mime.h"

typedef struct {
    Span body;            /* decoded; absent if it was not read */
    const HtmlPage *page; /* NULL if it is not a page */
    Reason cut;
    bool is_cut_by_us; /* at a limit of ours, so that no other try would get more */
    bool is_challenge; /* then it has no page */
} Content;

typedef struct Parser Parser;

/* `readers` say what they need of each page. */
Parser *parser_new(const Settings *settings, const Readers *readers);
void parser_free(Parser *parser);

/* Whether a body of this type is worth downloading. */
bool parser_reads_type(const MimeType *type);

/* How much of the body of a 4xx or 5xx is needed to tell whether it is a challenge. */
size_t parser_error_body_limit(const Response *response);

/* For a response that is not read as a page: an error, a redirect, or one to a probe. */
bool parser_finds_challenge(Parser *parser, const Response *response);

/* These two are for a 2xx: see crawl/read_ahead.h. */
bool parser_read_ahead(Parser *parser, Response *response);
HtmlTask parser_task(Parser *parser, const Response *response);

/* Only a 2xx gives a body or a page. The text of a page of several megabytes may stay absent. The
 * result is valid until the next call. */
Content parser_read(Parser *parser, const Response *response, const MimeType *type,
                    bool wants_text);

/* The reason to store with the URL, and to give to judgement_of(). */
Reason content_reason(const Content *content, int status);
