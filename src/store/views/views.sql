-- The public views: see evcrawl-db(5). They use nothing that a stock sqlite3 lacks.

CREATE VIEW pages AS
SELECT u.id,
       u.url,
       (SELECT name FROM host WHERE id = u.host) AS host,
       CASE u.state WHEN $STATE_QUEUED THEN 'queued' WHEN $STATE_FETCHED THEN 'fetched'
            WHEN $STATE_FAILED THEN 'failed' ELSE 'skipped' END AS state,
       iif(u.state = $STATE_QUEUED, (SELECT reason FROM host WHERE id = u.host), u.reason) AS reason,
       a.status,
       u.depth,
       a.content_type,
       a.size,
       (SELECT title FROM page_title WHERE id = a.id) AS title,
       strftime('%Y-%m-%dT%H:%M:%fZ', a.fetched_at / 1e6, 'unixepoch') AS fetched_at,
       coalesce(a.noindex, 0) AS noindex,
       u.flags & $URL_IN_SITEMAP != 0 AS in_sitemap,
       (SELECT url FROM url WHERE id != u.id AND id =
           (SELECT id FROM response WHERE fingerprint = a.fingerprint ORDER BY precedence, id LIMIT 1)
       ) AS duplicate_of,
       a.duration / 1000 AS duration_ms,
       (SELECT strftime('%Y-%m-%dT%H:%M:%fZ', since / 1e6, 'unixepoch') FROM failing WHERE id = u.id)
           AS failing_since,
       (SELECT cause FROM failing WHERE id = u.id) AS failing_reason,
       coalesce((SELECT rendered FROM page_render WHERE id = a.id), 0) AS rendered
FROM url u LEFT JOIN response a ON a.id = u.id
WHERE u.flags & $URL_SITEMAP = 0 AND u.reason IS NOT 'unlinked';

-- One row a link, as numbers: the one place in SQL that knows how links are packed.
--
-- Neither this view nor the next may say CROSS JOIN. It would also put every table that a user's
-- query names before the view into an outer loop, with a pass over all links for each of its rows.
CREATE VIEW link AS
SELECT l.id AS source,
       (j.value >> 7) & ((1 << l.target_bits) - 1) AS target,
       j.key + 1 AS ordinal,
       j.value & 7 AS kind,
       (j.value >> 3) & 7 AS region,
       (j.value >> 6) & 1 AS nofollow,
       j.value >> (7 + l.target_bits) AS anchor_id
FROM link_list l JOIN json_each(l.links) j;

-- The cast hides the index on a target's URL. Links are not indexed by target, so a query plan
-- that began with the targets would make one pass over all links for each.
CREATE VIEW links AS
SELECT s.url AS source,
       CAST(t.url AS TEXT) AS target,
       k.ordinal,
       CASE k.kind WHEN $LINK_A THEN 'a' WHEN $LINK_FRAME THEN 'frame'
            WHEN $LINK_REFRESH THEN 'refresh' WHEN $LINK_REDIRECT THEN 'redirect'
            WHEN $LINK_CANONICAL THEN 'canonical' WHEN $LINK_ALTERNATE THEN 'alternate'
            ELSE 'asset' END AS kind,
       coalesce((SELECT anchor FROM anchor WHERE id = k.anchor_id), '') AS anchor,
       coalesce((SELECT rel FROM anchor WHERE id = k.anchor_id), '') AS rel,
       k.nofollow,
       CASE k.region WHEN $REGION_CONTENT THEN 'content' WHEN $REGION_NAV THEN 'nav'
            WHEN $REGION_HEADER THEN 'header' WHEN $REGION_FOOTER THEN 'footer'
            ELSE 'aside' END AS region,
       coalesce((SELECT substr(script_links, k.ordinal, 1) = x'31' FROM page_render
                 WHERE id = k.source), 0) AS by_script
FROM link k JOIN url s ON s.id = k.source JOIN url t ON t.id = k.target;

CREATE VIEW hosts AS
SELECT name AS host, address, pages, queued, robots, reason, domain FROM host
WHERE id NOT IN unlinked_host;

-- Grouping by the source's name lets a condition on it spare the links of all other hosts.
CREATE VIEW host_links AS
SELECT h.name AS source,
       (SELECT name FROM host WHERE id = t.host) AS target,
       count(*) AS links,
       count(DISTINCT s.id) AS linking_pages
FROM url s CROSS JOIN host h ON h.id = s.host
     CROSS JOIN link k ON k.source = s.id CROSS JOIN url t ON t.id = k.target
WHERE s.host != t.host
GROUP BY h.name, t.host;

CREATE VIEW traps AS
SELECT pattern, pages, cut, iif(sampled, 'sampled', 'trap') AS reason FROM pattern WHERE cut > 0;

CREATE VIEW sitemaps AS
SELECT substr(u.url, 9) AS url,
       CASE u.state WHEN $STATE_QUEUED THEN 'queued' WHEN $STATE_FETCHED THEN 'fetched'
            WHEN $STATE_FAILED THEN 'failed' ELSE 'skipped' END AS state,
       u.reason,
       a.status
FROM url u LEFT JOIN response a ON a.id = u.id
WHERE u.url >= 'sitemap:' AND u.url < 'sitemap;' AND u.reason IS NOT 'unlinked'
  AND u.flags & $URL_GUESSED = 0;
