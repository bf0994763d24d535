-- Live HTML pages that no sitemap lists, less those that are not meant to be indexed: noindex
-- pages, exact copies, and pages that name another as canonical.
SELECT url, title
FROM pages
WHERE status BETWEEN 200 AND 299 AND content_type IN ('text/html', 'application/xhtml+xml')
  AND NOT in_sitemap AND NOT noindex AND duplicate_of IS NULL
  AND url NOT IN (SELECT source FROM links WHERE kind = 'canonical' AND target != source)
  -- Outside pages that --check probed are on hosts of which nothing was crawled.
  AND host IN (SELECT host FROM hosts WHERE pages > 0)
ORDER BY url;
