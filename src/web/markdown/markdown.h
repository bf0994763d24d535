/* Writes a document as CommonMark with tables, and as plain text. The Markdown never holds HTML. */
#pragma once

#include "web/content/layout.h"
#include "web/markdown/pieces.h"
#include "web/url.h"

/* A page can make its Markdown far larger than itself: each link repeats the base URL. */
#define MARKDOWN_MAX_SIZE (32 << 20)

typedef struct {
    const Node *root;
    const uint8_t *marks; /* as in Layout: only what is NODE_KEPT is written */
    const Url *base;
    const Charset *charset; /* of the page, for the queries of its links */
} MarkdownSource;

typedef struct {
    uint64_t links_digest; /* of where its links lead, without their queries */
    bool is_cut;           /* at about MARKDOWN_MAX_SIZE */
} MarkdownResult;

MarkdownResult markdown_write(const MarkdownSource *source, Pieces *pieces);
