
-- The audit views: see evcrawl-audit(1). Those with a singular name are private. Each unpacks the
-- links at most once, and not at all where it finds nothing to look for in them.
--
-- No row of a public view stands twice. DISTINCT is there to keep SQLite from merging the view into
-- a user's join, which would run it once for each row of the other side. LIMIT -1 does the same for
-- a common table; SQLite 3.34 would refuse the whole file for the word that says so outright.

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
-- its earlier copy is kept. Cloudflare puts links to /cdn-cgi/l/email-protection in the place of
-- mail addresses: that URL answers 404, but a script turns the links back before anyone follows one.
CREATE VIEW failure AS
WITH failing_now (id, status, reason) AS (
    SELECT id, status, iif(status IS NULL, cause, NULL) FROM failing
    WHERE judgement = $JUDGEMENT_FAILED AND (status IS NOT NULL OR id NOT IN (SELECT id FROM doubt))
      AND (SELECT flags FROM url WHERE id = failing.id) & $URL_SITEMAP = 0
),
dead (id, status, reason) AS (
    SELECT * FROM failing_now
    UNION ALL
    SELECT id, status, NULL FROM response
    WHERE judgement IN ($JUDGEMENT_GONE, $JUDGEMENT_FAILED) AND id NOT IN (SELECT id FROM failing_now)
      AND (SELECT url FROM url WHERE id = response.id) NOT GLOB '*/cdn-cgi/l/email-protection*'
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

-- The URLs that were asked for, and are known neither to work nor to be broken.
CREATE VIEW no_verdict (id, cause) AS
SELECT id, iif(judgement = $JUDGEMENT_CHALLENGE, 'challenge', '' || status) FROM response
WHERE EXISTS (SELECT 1 FROM tally WHERE count > 0 AND (status > 400 OR reason = 'challenge'))
  AND judgement IN ($JUDGEMENT_REFUSED, $JUDGEMENT_CHALLENGE) AND id NOT IN (SELECT id FROM failing)
UNION ALL
SELECT u.id, coalesce(d.cause, u.reason) FROM url u LEFT JOIN doubt d ON d.id = u.id
WHERE EXISTS (SELECT 1 FROM tally WHERE count > 0 AND state = $STATE_FAILED)
  AND u.state = $STATE_FAILED AND (u.reason = 'proxy' OR d.id IS NOT NULL)
  AND u.id NOT IN (SELECT id FROM guessed_seed)
UNION ALL
SELECT f.id, coalesce(d.cause, f.cause)
FROM failing f LEFT JOIN doubt d ON d.id = f.id AND f.status IS NULL
WHERE f.judgement != $JUDGEMENT_FAILED OR d.id IS NOT NULL;

-- Those, and the URLs that redirect to them.
CREATE VIEW unchecked AS
WITH unknown AS (SELECT * FROM no_verdict LIMIT -1)
SELECT id, cause FROM unknown
UNION ALL
SELECT e.id, n.cause FROM redirect_end e CROSS JOIN unknown n ON n.id = e.final
WHERE EXISTS (SELECT 1 FROM unknown) AND e.hops <= 20;

-- The forms of a seed without a scheme that were only guesses. For "example.org", http is tried if
-- https fails, and www.example.org if the name does not resolve. If neither name does, the failure
-- is that of the one that was typed.
CREATE VIEW guessed_seed AS
SELECT id FROM url u
WHERE state = $STATE_FAILED AND flags & $URL_BARE AND (
    reason != 'dns' OR EXISTS (
        SELECT 1 FROM url w
        WHERE w.url = 'https://www.' || substr(u.url, 9) AND w.flags & $URL_SEED
          AND w.reason IS NOT 'dns'
    ) OR u.url GLOB 'https://www.*' AND EXISTS (
        SELECT 1 FROM url t WHERE t.url = 'https://' || substr(u.url, 13) AND t.flags & $URL_BARE));

-- The URLs that a seed, a list or a sitemap names, whether or not a page links to them.
CREATE VIEW entry AS
SELECT id, url, state, reason,
       CASE WHEN flags & $URL_IN_SITEMAP THEN 'in a sitemap'
            WHEN flags & $URL_LISTED THEN 'in a list' ELSE 'a seed' END AS source
FROM url
WHERE flags & $URL_SITEMAP = 0 AND reason IS NOT 'unlinked'
  AND (flags & ($URL_IN_SITEMAP | $URL_LISTED) OR flags & $URL_SEED AND hops = 0)
  AND (state != $STATE_FAILED OR +id NOT IN (SELECT id FROM guessed_seed));

-- The sitemaps that robots.txt, an index or the user named, unlike a guess at /sitemap.xml.
CREATE VIEW named_sitemap AS
SELECT u.id, substr(u.url, 9) AS url, u.reason, a.status
FROM url u LEFT JOIN response a ON a.id = u.id
WHERE u.url >= 'sitemap:' AND u.url < 'sitemap;' AND u.flags & $URL_GUESSED = 0
  AND u.reason IS NOT 'unlinked';

-- The URLs that a canonical link or a sitemap should not name.
CREATE VIEW unfit AS
WITH failed AS (SELECT * FROM failure)
SELECT id, 'broken' AS problem, final_status AS status, reason FROM failed
UNION ALL
SELECT id, iif(noindex, 'noindex', 'redirect'), status, NULL FROM response
WHERE (noindex OR redirect IS NOT NULL) AND id NOT IN (SELECT id FROM failed);

-- Pages that answered 2xx, and whose scripts did not redirect.
CREATE VIEW live_page AS
SELECT u.id, u.url, u.host, u.depth, u.flags, a.status,
       (SELECT title FROM page_title WHERE id = a.id) AS title, a.content_type, a.noindex
FROM response a CROSS JOIN url u ON u.id = a.id
WHERE a.status BETWEEN 200 AND 299 AND a.judgement != $JUDGEMENT_CHALLENGE AND a.redirect IS NULL
  AND u.flags & ($URL_SITEMAP | $URL_PROBED) = 0;

-- "target IN" is tried first, and on numbers alone, since nearly every link fails it. The source is a
-- join, so that asking for one reads only its links.
CREATE VIEW broken_links AS
WITH failed AS (SELECT * FROM failure)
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
WITH midway AS (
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

-- A copy's title is no repeat, nor with --check seo is a translation's. Those tests are dear, so
-- they are kept for the titles that stand twice.
CREATE VIEW title_faults AS
WITH twice AS (
         SELECT host, title, '[' || group_concat(id) || ']' AS ids FROM indexable_page
         WHERE title != '' GROUP BY host, title HAVING count(*) > 1
     ),
     repeated AS (
         SELECT title, count(*) AS pages, '[' || group_concat(j.value) || ']' AS ids
         FROM twice CROSS JOIN json_each(ids) j
         WHERE (SELECT duplicate_of FROM pages WHERE id = j.value) IS NULL
         GROUP BY host, title, (SELECT lower(edition) FROM page_detail WHERE id = j.value)
         HAVING pages > 1
     )
SELECT url, 'missing' AS problem, title, NULL AS pages FROM indexable_page WHERE title = ''
UNION ALL
SELECT (SELECT url FROM url WHERE id = j.value), 'repeated', title, pages
FROM repeated CROSS JOIN json_each(ids) j;

-- The responses whose bytes another has too. Shells are alike only until their scripts have run.
CREATE VIEW repeated_response AS
SELECT a.id, a.fingerprint, a.precedence, a.noindex
FROM (SELECT fingerprint FROM response WHERE fingerprint IS NOT NULL
      GROUP BY fingerprint HAVING count(*) > 1) twice
     CROSS JOIN response a ON a.fingerprint = twice.fingerprint
WHERE +a.id NOT IN (SELECT id FROM shell);

-- Each member of a set of copies that a search engine would take for several pages, and the set's
-- original. Copies that are noindex, or that all name one canonical, do no harm.
CREATE VIEW identical_page AS
WITH member AS (
    SELECT id, fingerprint, precedence,
           coalesce((SELECT canonical FROM link_list WHERE id = r.id), id) AS canonical
    FROM repeated_response r WHERE NOT noindex
),
compared AS (
    SELECT id, first_value(id) OVER copies AS original,
           min(canonical) OVER copies != max(canonical) OVER copies AS is_several
    FROM member
    WINDOW copies AS (PARTITION BY fingerprint ORDER BY precedence, id
                      ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)
)
SELECT id, (SELECT url FROM url WHERE id = c.id) AS url, original FROM compared c WHERE is_several;

CREATE VIEW canonical_faults AS
WITH bad AS (SELECT * FROM unfit LIMIT -1)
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
