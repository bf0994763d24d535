/* Sitemaps: XML url sets and indexes, RSS, Atom and plain text, each gzipped or not. */
#pragma once

#include "base/clock.h"
#include "base/span.h"
#include "web/link.h"
#include "web/reason.h"

#define SITEMAP_MAX_SIZE ((size_t)50 * 1024 * 1024)
#define SITEMAP_MAX_DEPTH 64

/* An entry with a longer URL is left out, and the file counts as cut. */
#define SITEMAP_MAX_URL ((size_t)16 * 1024)

typedef struct {
    Span url;      /* trimmed, not yet parsed */
    bool sitemap;  /* another sitemap, not a page */
    Usec modified; /* 0 if not stated */
} SitemapEntry;

typedef void SitemapEntryFn(const SitemapEntry *entry, void *user);

typedef struct SitemapReader SitemapReader;

/* `body` is free of its HTTP coding, and is copied. */
SitemapReader *sitemap_reader_new(Span body);
void sitemap_reader_free(SitemapReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SitemapReader, sitemap_reader_free)

/* Reports the entries of the next slice, some 64 KiB, so that a large file stalls nothing. False
 * once the file is finished. */
bool sitemap_reader_step(SitemapReader *reader, SitemapEntryFn *on_entry, void *user);

/* Takes all steps at once, but ends the reading once it is past `limit` bytes of content. */
void sitemap_reader_read(SitemapReader *reader, size_t limit, SitemapEntryFn *on_entry, void *user);

/* Those of a feed, as far as it has been read. They lie in the reader. */
HubLinks sitemap_reader_hub_links(const SitemapReader *reader);

/* Whether it has the root element of a sitemap or a feed, which tells an empty one from none. */
bool sitemap_reader_has_root(const SitemapReader *reader);

/* REASON_TRUNCATED if a limit or damage ended the reading early. */
Reason sitemap_reader_cut(const SitemapReader *reader);
