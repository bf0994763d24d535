
-- The audit views: see evcrawl-report(1). Those with a singular name are private. Each unpacks the
-- links at most once, and not at all where it finds nothing to look for in them.
--
-- No row of a public view stands twice. DISTINCT is there to keep SQLite from merging the view into
-- a user's join, which would run it once for each row of the other side.

CREATE INDEX response_by_redirect ON response (redirect) WHERE redirect IS NOT NULL;

-- Where each redirect ends; final and hops are NULL if it never does. Walking back from the ends
-- visits every redirect once, however long the chains are, and cannot enter a loop.
CREATE VIEW redirect_end AS
WITH RECURSIVE ending (id, final, hops) AS (
    SELECT a.id, a.redirect, 1
    FROM response a INDEXED BY response_by_redirect
    WHERE a.redirect IS NOT NULL AND (SELECT redirect FROM response WHERE id = a.redirect) IS NULL
    UNION ALL
    SELECT a.id, e.final, e.hops + 1 FROM ending e CROSS JOIN response a ON a.redirect = e.id
)
SELECT id, final, hops FROM ending
UNION ALL
SELECT id, NULL, NULL FROM response INDEXED BY response_by_redirect
WHERE redirect IS NOT NULL AND id NOT IN (SELECT id FROM ending);

-- The URLs that fail, at once or after redirects: the one definition of "broken". It goes by the
-- stored judgement, so a refusal or a challenge is not here. A page that fails now counts, although
-- its earlier copy is kept.
CREATE VIEW failure AS
WITH failing_now (id, status, reason) AS (
    SELECT id, status, iif(status IS NULL, cause, NULL) FROM failing
    WHERE judgement = $JUDGEMENT_FAILED AND (status IS NOT NULL OR id NOT IN (SELECT id FROM doubt))
      AND (SELECT flags FROM url WHERE id = failing.id) & $URL_SITEMAP = 0
),
dead (id, status, reason) AS MATERIALIZED (
    SELECT * FROM failing_now
    UNION ALL
    SELECT id, status, NULL FROM response
    WHERE judgement IN ($JUDGEMENT_GONE, $JUDGEMENT_FAILED) AND id NOT IN (SELECT id FROM failing_now)
    UNION ALL
    SELECT id, NULL, reason FROM url
    WHERE state = $STATE_FAILED AND reason != 'proxy' AND id NOT IN (SELECT id FROM doubt)
)
SELECT id, id AS final, status AS final_status, reason FROM dead
UNION ALL
SELECT e.id,
       e.final,
       iif(e.hops <= 20, d.status, NULL),
       CASE WHEN e.final IS NULL THEN 'loop' WHEN e.hops > 20 THEN 'redirects' ELSE d.reason END
FROM redirect_end e LEFT JOIN dead d ON d.id = e.final
WHERE (e.final IS NULL OR e.hops > 20 OR d.id IS NOT NULL)
  AND e.id NOT IN (SELECT id FROM failing_now);

-- The URLs that a canonical link or a sitemap should not name.
CREATE VIEW unfit AS
WITH failed AS MATERIALIZED (SELECT * FROM failure)
SELECT id, 'broken' AS problem, final_status AS status, reason FROM failed
UNION ALL
SELECT id, iif(noindex, 'noindex', 'redirect'), status, NULL FROM response
WHERE (noindex OR redirect IS NOT NULL) AND id NOT IN (SELECT id FROM failed);

-- Pages that answered 2xx.
CREATE VIEW live_page AS
SELECT u.id, u.url, u.host, u.depth, u.flags, a.status,
       (SELECT title FROM page_title WHERE id = a.id) AS title, a.content_type, a.noindex
FROM response a CROSS JOIN url u ON u.id = a.id
WHERE a.status BETWEEN 200 AND 299 AND a.judgement != $JUDGEMENT_CHALLENGE
  AND u.flags & ($URL_SITEMAP | $URL_PROBED) = 0;

-- store/audit/broken_targets.c is its fast twin. "target IN" is tried first, and on numbers alone, since
-- nearly every link fails it. The source is a join, so that asking for one reads only its links.
CREATE VIEW broken_links AS
WITH failed AS MATERIALIZED (SELECT * FROM failure)
SELECT DISTINCT s.url AS source,
       (SELECT url FROM url WHERE id = k.target) AS target,
       coalesce((SELECT anchor FROM anchor WHERE id = k.anchor_id), '') AS anchor,
       f.final_status,
       f.reason,
       CASE k.kind WHEN $LINK_A THEN 'a' WHEN $LINK_FRAME THEN 'frame'
            WHEN $LINK_REFRESH THEN 'refresh' WHEN $LINK_CANONICAL THEN 'canonical'
            WHEN $LINK_ALTERNATE THEN 'alternate' ELSE 'asset' END AS kind,
       (SELECT url FROM url WHERE id = f.final) AS final,
       k.ordinal
FROM link k JOIN url s ON s.id = k.source CROSS JOIN failed f ON f.id = k.target
WHERE EXISTS (SELECT 1 FROM failed) AND k.target IN (SELECT id FROM failed)
  AND k.kind != $LINK_REDIRECT;

-- A chain starts wherever something other than a redirect leads to a redirect.
CREATE VIEW redirect_chains AS
WITH midway AS MATERIALIZED (
    SELECT a.redirect AS id
    FROM response a INDEXED BY response_by_redirect CROSS JOIN response b ON b.id = a.redirect
    WHERE a.redirect IS NOT NULL AND b.redirect IS NOT NULL
)
SELECT DISTINCT u.url AS start,
       (SELECT url FROM url WHERE id = e.final) AS final,
       (SELECT status FROM response WHERE id = e.final) AS final_status,
       coalesce(e.hops, (
           WITH RECURSIVE visited (id) AS (
               SELECT e.id
               UNION
               SELECT a.redirect FROM visited v CROSS JOIN response a ON a.id = v.id LIMIT 21
           )
           SELECT count(*) FROM visited
       )) AS hops,
       e.final IS NULL AS is_loop,
       (SELECT reason FROM url WHERE id = e.final) AS reason
FROM redirect_end e CROSS JOIN url u ON u.id = e.id
WHERE u.flags & ($URL_SEED | $URL_IN_SITEMAP | $URL_LISTED) != 0
   OR +e.id NOT IN midway
   OR +e.id IN (SELECT target FROM link WHERE target IN midway AND kind != $LINK_REDIRECT);

CREATE VIEW orphans AS
SELECT DISTINCT url, title
FROM live_page
WHERE depth IS NULL AND (
    flags & ($URL_IN_SITEMAP | $URL_LISTED) != 0 OR
    +id IN (SELECT e.final FROM redirect_end e CROSS JOIN url u ON u.id = e.id
            WHERE u.flags & ($URL_IN_SITEMAP | $URL_LISTED) != 0));

-- The pages that a search engine would list: not noindex, and with no other as canonical.
CREATE VIEW indexable_page AS
SELECT id, url, host, status, coalesce(title, '') AS title FROM live_page p
WHERE content_type IN ('text/html', 'application/xhtml+xml') AND NOT noindex
  AND (SELECT canonical FROM link_list WHERE id = p.id) IS NULL;

-- A copy's title is no repeat. That test is dear, so it is kept for the titles that stand twice.
CREATE VIEW title_faults AS
WITH twice AS (
         SELECT host, title, json_group_array(id) AS ids FROM indexable_page
         WHERE title != '' GROUP BY host, title HAVING count(*) > 1
     ),
     repeated AS (
         SELECT title, count(*) AS pages, json_group_array(j.value) AS ids
         FROM twice CROSS JOIN json_each(ids) j
         WHERE (SELECT duplicate_of FROM pages WHERE id = j.value) IS NULL
         GROUP BY host, title HAVING pages > 1
     )
SELECT url, 'missing' AS problem, title, NULL AS pages FROM indexable_page WHERE title = ''
UNION ALL
SELECT (SELECT url FROM url WHERE id = j.value), 'repeated', title, pages
FROM repeated CROSS JOIN json_each(ids) j;

CREATE VIEW canonical_faults AS
WITH bad AS MATERIALIZED (SELECT * FROM unfit)
SELECT DISTINCT (SELECT url FROM url WHERE id = l.id) AS url,
       (SELECT url FROM url WHERE id = l.canonical) AS canonical,
       b.problem,
       b.status,
       b.reason
FROM link_list l CROSS JOIN bad b ON b.id = l.canonical
WHERE l.canonical IS NOT NULL;

CREATE VIEW sitemap_faults AS
SELECT DISTINCT u.url, b.problem, b.status, b.reason
FROM unfit b CROSS JOIN url u ON u.id = b.id
WHERE u.flags & ($URL_SITEMAP | $URL_IN_SITEMAP) = $URL_IN_SITEMAP;
