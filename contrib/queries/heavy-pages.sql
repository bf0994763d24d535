-- The 50 largest HTML pages, in KiB once decoded.
SELECT url, size / 1024 AS kib, title
FROM pages
WHERE status BETWEEN 200 AND 299 AND content_type IN ('text/html', 'application/xhtml+xml')
ORDER BY size DESC, url
LIMIT 50;
