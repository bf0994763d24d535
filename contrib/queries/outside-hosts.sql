-- The hosts that the crawled pages point to, and that were not crawled themselves.
SELECT target AS host, sum(links) AS links, sum(linking_pages) AS linking_pages
FROM host_links
WHERE target IN (SELECT host FROM hosts WHERE pages = 0)
GROUP BY target
ORDER BY linking_pages DESC, host;
