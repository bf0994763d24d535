/* The XML forms of a sitemap: url set, index, RSS 1 and 2, and Atom. */
#pragma once

#include "web/sitemap.h"

typedef struct SitemapXml SitemapXml;

SitemapXml *sitemap_xml_new(void);
void sitemap_xml_free(SitemapXml *xml);

/* Takes the next piece of the document, in UTF-8 and cut as xml_repair() asks. False once no more
 * is wanted: the root has closed, is not a sitemap's, or cannot be read further. */
bool sitemap_xml_feed(SitemapXml *xml, Span text, bool last, SitemapEntryFn *on_entry, void *user);

HubLinks sitemap_xml_hub_links(const SitemapXml *xml);

bool sitemap_xml_has_root(const SitemapXml *xml);

/* Whether what was fed is a sitemap, but not all of one, or entries had to be left out. */
bool sitemap_xml_incomplete(const SitemapXml *xml);
