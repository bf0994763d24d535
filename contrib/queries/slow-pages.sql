-- The 50 answers that took longest.
SELECT url, duration_ms, status
FROM pages
WHERE state = 'fetched'
ORDER BY duration_ms DESC, url
LIMIT 50;
