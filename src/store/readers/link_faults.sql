
-- The links of a page that lead to no http or https URL, and should have: see web/unusable_link.h.
CREATE TABLE page_bad_href (
    id INTEGER, -- of the url
    href TEXT,  -- as written
    fault INTEGER NOT NULL,
    PRIMARY KEY (id, href)
) WITHOUT ROWID;

-- What a host answered for a URL that cannot exist. The row belongs to the page that prompted the
-- question, so the host is asked again whenever that page is read again.
CREATE TABLE page_absent_sibling (
    id INTEGER PRIMARY KEY, -- of that page
    url TEXT NOT NULL,
    status INTEGER NOT NULL,
    location TEXT,          -- where it redirects
    size INTEGER,           -- these three are of an HTML page that came with a 2xx
    text_digest INTEGER,
    title TEXT
);

-- The URLs that lead to the visitor's own computer.
CREATE VIEW loopback_url AS
WITH loopback AS (
    SELECT id FROM host
    WHERE name IN ('localhost', '[::1]', '0.0.0.0') OR name GLOB '*.localhost'
       OR name GLOB '127.*' AND name NOT GLOB '*[^0-9.]*'
)
SELECT id, url, host FROM url WHERE EXISTS (SELECT 1 FROM loopback) AND +host IN loopback;

-- The URLs that work by their status, but get what their host gives for a URL that cannot exist.
--
-- Many hosts give their start page for any path, so a start page is never one of them, nor is a
-- shell, which scripts may fill with a real page. An error page may quote the URL, and is then known
-- by its title and size, unless a start page has that title too.
CREATE VIEW soft_404 AS
WITH absent AS (
    SELECT u.host, s.* FROM page_absent_sibling s CROSS JOIN url u USING (id)
    WHERE s.status < 400 LIMIT -1
),
start AS (
    SELECT id, host FROM url u
    WHERE EXISTS (SELECT 1 FROM absent) AND +host IN (SELECT host FROM absent) AND (
        depth = 0 OR (SELECT substr(path, 1, 2) IN ('/', '/?') OR path GLOB '/index.*'
                      FROM (SELECT substr(u.url, 8 + instr(substr(u.url, 9), '/')) AS path)))
    LIMIT -1
),
sign AS (
    SELECT host, text_digest, size, length(url) AS url_length,
           iif((host, title) IN (SELECT host, title FROM start CROSS JOIN page_title USING (id)),
               NULL, nullif(title, '')) AS title,
           (SELECT id FROM url WHERE url = a.location) AS target
    FROM absent a LIMIT -1
)
SELECT u.id, u.url, iif(r.redirect IS NULL, 'the same page', 'the same redirect') AS likeness
FROM response r CROSS JOIN url u ON u.id = r.id CROSS JOIN sign s ON s.host = u.host
WHERE EXISTS (SELECT 1 FROM absent) AND u.flags & $URL_SITEMAP = 0
  AND (r.redirect = s.target AND (SELECT status FROM response WHERE id = s.target) / 100 = 2
       OR r.text_digest = s.text_digest
       OR s.title = (SELECT title FROM page_title WHERE id = r.id)
          AND abs(r.size - s.size) <= 4 * (length(u.url) + s.url_length))
  AND +u.id NOT IN (SELECT id FROM start) AND +u.id NOT IN (SELECT id FROM shell);
