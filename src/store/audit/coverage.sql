
-- What a crawl did not examine, and so how far each rule's "nothing found" can be trusted.
--
-- The end of every crawl reads blind_spot and gap. So each part first asks the tally, or another
-- small table, whether there is anything to look for.

-- The pages that are empty until their scripts have run.
CREATE VIEW shell AS
SELECT id FROM page_trait WHERE traits & $PAGE_SHELL;

CREATE VIEW html_page AS
SELECT * FROM live_page WHERE content_type IN ('text/html', 'application/xhtml+xml');

CREATE VIEW cut_page AS
SELECT id, url, reason FROM url
WHERE EXISTS (SELECT 1 FROM tally WHERE state = $STATE_FETCHED AND count > 0
                                    AND status / 100 = 2 AND reason NOT IN ('', 'challenge'))
  AND state = $STATE_FETCHED AND reason NOT IN ('challenge', 'throttled')
  AND flags & ($URL_SITEMAP | $URL_PROBED) = 0;

-- The stylesheets and manifests that may name assets beyond those that were read.
CREATE VIEW cut_stylesheet AS
SELECT id FROM url CROSS JOIN response USING (id)
WHERE EXISTS (SELECT 1 FROM tally WHERE state = $STATE_FETCHED AND count > 0
                                    AND status / 100 = 2 AND reason NOT IN ('', 'challenge'))
  AND state = $STATE_FETCHED AND reason NOT IN ('challenge', 'throttled') AND flags & $URL_PROBED
  AND (content_type IN ('text/css', 'application/manifest+json') OR url LIKE '%manifest%');

-- The start pages behind which a whole host stayed hidden; a seed's meta refresh leads to one too.
-- A nofollow page hides nothing if its links were followed all the same, or if --max-depth 0 asked
-- for none to be.
CREATE VIEW blind_start AS
WITH suspect (id, cause) AS (
    SELECT id, 'challenge' FROM url
    WHERE EXISTS (SELECT 1 FROM tally WHERE reason = 'challenge' AND count > 0)
      AND reason = 'challenge' AND flags & ($URL_SITEMAP | $URL_PROBED) = 0
    UNION ALL
    SELECT id, iif(id IN (SELECT id FROM page_render), 'unfilled', 'shell') FROM shell
    UNION ALL
    SELECT id, 'nofollow' FROM page_trait CROSS JOIN url u USING (id)
    WHERE traits & $PAGE_NOFOLLOW AND NOT traits & $PAGE_SHELL AND u.depth <= 1
      AND u.host IN (SELECT host FROM url WHERE reason = 'nofollow')
      AND NOT EXISTS (SELECT 1 FROM setting WHERE name = 'max-depth' AND value = '0')
),
start AS (
    SELECT id, url, host, cause FROM suspect CROSS JOIN url u USING (id)
    WHERE depth = 0
       OR depth = 1 AND (SELECT traits FROM page_trait WHERE id = u.parent) & $PAGE_FORWARDS
    LIMIT -1
)
SELECT * FROM start
WHERE host NOT IN (
    SELECT host FROM html_page p
    WHERE NOT EXISTS (SELECT 1 FROM page_trait WHERE id = p.id
                      AND traits & ($PAGE_SHELL | $PAGE_NOFOLLOW | $PAGE_FORWARDS)));

CREATE VIEW blind_spot AS
SELECT printf(
    CASE cause
        WHEN 'challenge' THEN
            '%s answered with a bot wall''s challenge, so the site was not seen. Have its owner' ||
            ' let the crawler in, or pass the challenge in a browser and give its --cookies and' ||
            ' --user-agent.'
        WHEN 'shell' THEN
            '%s is an empty shell that scripts fill, so its text and links were not seen. Crawl' ||
            ' the site anew with --render auto.'
        WHEN 'unfilled' THEN
            '%s stayed an empty shell in the browser, so its text and links were not seen. Its' ||
            ' scripts may be forbidden or broken: see evcrawl-render(7).'
        ELSE '%s is marked nofollow, so none of its links was followed. Add --follow-nofollow.'
    END,
    min(url) || iif(count(*) > 1, printf(' (and %,d more)', count(*) - 1), '')) AS why
FROM blind_start GROUP BY cause;

-- The values of --check, between commas: ",external,assets,".
CREATE VIEW asked_check AS
SELECT replace(',' || replace(lower(coalesce(group_concat(value), '')), ' ', '') || ',',
               ',all,', ',external,assets,fragments,seo,') AS names
FROM setting WHERE name = 'check';

-- The URLs that the crawl's rules left out, by reason. Those of another host, and those that the
-- user excluded, are no part of the site: only the links to them are unchecked.
CREATE VIEW skipped_gap AS
WITH wording (reason, what, remedy) AS (VALUES
    ('scope', 'outside the scope, not asked for', 'Add --check external.'),
    ('exclude', 'kept out by --exclude or --include', 'Drop that option with --forget.'),
    ('unsafe', 'left alone because they could act', 'Name those that are safe with --include.'),
    ('nofollow', 'behind nofollow links', 'Add --follow-nofollow.'),
    ('depth', 'beyond --max-depth', 'Raise it.'),
    ('budget', 'beyond --max-pages or --max-pages-per-host', 'Raise it.'),
    ('robots', 'that robots.txt forbids', 'On your own site, add --ignore-robots.'),
    ('trap', 'cut as traps', 'Release them with --not-trap.'),
    ('sampled', 'left after a sample of their like', 'Release them with --not-trap.'),
    ('resource', 'of feeds and API documents, not asked for', 'Add --check assets.'),
    ('private', 'at private addresses', 'Add --allow-private.'),
    ('elsewhere', 'left to other nodes', 'Join all parts with evcrawl merge.')
)
SELECT CASE WHEN t.reason = 'scope' AND EXISTS (SELECT 1 FROM setting WHERE name = 'folder')
                 AND EXISTS (SELECT 1 FROM url WHERE reason = 'scope' AND flags & $URL_ASSET)
                THEN $NEEDS_TARGETS | $NEEDS_ASSETS
            WHEN t.reason IN ('scope', 'exclude', 'resource') THEN $NEEDS_TARGETS
            WHEN t.reason NOT IN ('robots', 'private') THEN $NEEDS_PAGES
            WHEN EXISTS (SELECT 1 FROM url u WHERE u.reason = t.reason
                         AND (depth = 0 OR (SELECT pages FROM host WHERE id = u.host) > 0))
                THEN $NEEDS_PAGES
            ELSE $NEEDS_TARGETS | $NEEDS_ASSETS END AS needs,
       printf('URLs %s: %,d. %s', coalesce(w.what, 'skipped as ' || t.reason), sum(t.count),
              coalesce(w.remedy, 'Ask evcrawl why URL.')) AS why
FROM tally t LEFT JOIN wording w ON w.reason = t.reason
WHERE t.state = $STATE_SKIPPED AND t.count > 0 AND t.reason != 'redirects'
  AND NOT (t.reason = 'scope' AND (SELECT names FROM asked_check) LIKE '%,external,%')
GROUP BY t.reason;

-- The URLs that were asked for, or should have been, and gave no page or no verdict.
CREATE VIEW response_gap AS
WITH counted (needs, urls, wording) AS (
    SELECT $NEEDS_PAGES, sum(count), 'URLs still queued: %,d. Run evcrawl crawl again.'
    FROM tally WHERE state = $STATE_QUEUED
    UNION ALL
    SELECT $NEEDS_PAGES | $NEEDS_ENTRIES, count(*),
           'Lists not read to their end: %,d. Run evcrawl crawl again.'
    FROM seed_list WHERE NOT finished
    UNION ALL
    SELECT CASE WHEN flags & $URL_PROBED = 0 THEN $NEEDS_PAGES
                WHEN flags & $URL_ASSET THEN $NEEDS_ASSETS | $NEEDS_TARGETS
                ELSE $NEEDS_TARGETS END AS needs,
           count(*),
           CASE WHEN flags & $URL_PROBED = 0 THEN
                    'Pages that refused the crawler, or could not be checked: %,d. Give a login' ||
                    ' with --user or --cookies, raise --delay, or try again later.'
                WHEN flags & $URL_ASSET THEN 'Assets that could not be checked: %,d.'
                ELSE 'Outside URLs that could not be checked: %,d.' END
    FROM no_verdict CROSS JOIN url USING (id) WHERE flags & $URL_SITEMAP = 0 GROUP BY needs
    UNION ALL
    SELECT $NEEDS_PAGES, count(*),
           'Pages not read whole: %,d. Add --retry-failed, or raise --max-size.'
    FROM cut_page
    UNION ALL
    SELECT $NEEDS_ASSETS, count(*),
           'Stylesheets and manifests not read whole: %,d. Add --retry-failed, or raise --max-size.'
    FROM cut_stylesheet
    UNION ALL
    SELECT $NEEDS_PAGES, count(*),
           iif(id IN (SELECT id FROM page_render), 'Pages that stayed empty in the browser: %,d.',
               'Pages that are empty without scripts: %,d. Add --render auto.') AS wording
    FROM shell GROUP BY wording
    UNION ALL
    SELECT $NEEDS_ENTRIES, count(*),
           'Seeds and listed URLs with no verdict: %,d. Ask evcrawl why URL.'
    FROM entry
    WHERE (EXISTS (SELECT 1 FROM tally WHERE state IN ($STATE_QUEUED, $STATE_SKIPPED)
                                         AND reason != 'scope' AND count > 0)
           OR EXISTS (SELECT 1 FROM no_verdict))
      AND (state IN ($STATE_QUEUED, $STATE_SKIPPED) AND reason IS NOT 'scope'
           OR +id IN (SELECT id FROM unchecked))
    UNION ALL
    SELECT $NEEDS_ENTRIES, count(*),
           'Seeds and listed URLs that redirect to a URL not asked for: %,d. Ask evcrawl why URL.'
    FROM redirect_end r CROSS JOIN entry e ON e.id = r.id
    WHERE (SELECT state FROM url WHERE id = r.final) IN ($STATE_QUEUED, $STATE_SKIPPED)
)
SELECT needs, printf(wording, urls) AS why FROM counted WHERE urls > 0;

-- The checks whose page reader was off, for the whole crawl or for the pages fetched first.
CREATE VIEW reader_gap (needs, is_total, why) AS
WITH reader (name, needs, absence) AS (VALUES
    ('assets', $NEEDS_ASSETS, 'Images, scripts and styles were not asked for'),
    ('fragments', $NEEDS_FRAGMENTS, 'Links to anchors were not checked'),
    ('seo', $NEEDS_SEO, 'The markup and headers of pages were not checked')
),
counted AS (
    SELECT *, iif((SELECT names FROM asked_check) LIKE '%,' || name || ',%'
                  OR name = 'assets' AND EXISTS (SELECT 1 FROM setting s WHERE s.name = 'warc'),
                  (SELECT count(*) FROM html_page p WHERE NOT EXISTS (
                       SELECT 1 FROM page_readers
                       WHERE id = p.id AND instr(' ' || names, ' ' || r.name || ' '))),
                  NULL) AS unread
    FROM reader r LIMIT -1
)
SELECT needs, 1, printf('%s. Add --check %s.', absence, name) FROM counted WHERE unread IS NULL
UNION ALL
SELECT needs, 0,
       printf('Pages read without --check %s: %,d. Run evcrawl recrawl --all.', name, unread)
FROM counted WHERE unread > 0;

-- Each cause that keeps the crawl from meeting some of the NEEDS_ of rule.h. It is total if the
-- rules with such a need had nothing at all to look at.
CREATE VIEW gap (needs, is_total, why) AS
WITH has (sitemap, list) AS (
    SELECT iif(EXISTS (SELECT 1 FROM sitemaps WHERE status / 100 = 2),
               EXISTS (SELECT 1 FROM url WHERE flags & $URL_IN_SITEMAP), 0),
           EXISTS (SELECT 1 FROM seed_list WHERE known_urls)
           OR EXISTS (SELECT 1 FROM setting WHERE name = 'folder')
    LIMIT -1
)
SELECT needs, 0, why FROM response_gap
UNION ALL
SELECT needs, 0, why FROM skipped_gap
UNION ALL
SELECT $NEEDS_HREFS, 0, 'Release 0.1.0 kept no links that are no URLs. Crawl again with --fresh.'
FROM meta WHERE key = 'lacks_bad_hrefs'
UNION ALL
SELECT $NEEDS_ABSENT, 1, 'Soft 404s were not looked for. Add --check seo.'
FROM asked_check WHERE names NOT LIKE '%,seo,%'
UNION ALL
SELECT $NEEDS_ABSENT, 0,
       printf('Hosts that gave no verdict on a URL that cannot exist, or forbid asking: %,d.', hosts)
FROM (SELECT count(DISTINCT host) AS hosts FROM html_page
      WHERE (SELECT names FROM asked_check) LIKE '%,seo,%'
        AND host NOT IN (SELECT host FROM page_absent_sibling CROSS JOIN url USING (id)))
WHERE hosts > 0
UNION ALL
SELECT needs, is_total, why FROM reader_gap
UNION ALL
SELECT $NEEDS_SERVER, 1, 'A folder has no headers, certificate or timing. Crawl the live site.'
WHERE EXISTS (SELECT 1 FROM setting WHERE name = 'folder')
  AND (SELECT names FROM asked_check) LIKE '%,seo,%'
UNION ALL
SELECT $NEEDS_SITEMAP | iif(list, 0, $NEEDS_LISTING), 1,
       'No sitemap was read. Name one with --sitemap.'
FROM has WHERE NOT sitemap
UNION ALL
SELECT $NEEDS_SITEMAP | $NEEDS_LISTING, (SELECT NOT (sitemap OR list) FROM has),
       printf('Sitemaps that failed or were cut by a limit: %,d. See the view sitemaps.', unread)
FROM (SELECT count(*) AS unread FROM named_sitemap
      WHERE reason IS NOT NULL OR coalesce(status, 0) NOT BETWEEN 200 AND 399)
WHERE unread > 0;

-- How far scripts were run. This is no part of gap, which ends every crawl: most sites need no browser.
CREATE VIEW rendering_gap (needs, is_total, why) AS
SELECT $NEEDS_RENDERING, 1, 'Scripts were not run: see evcrawl-render(7).'
WHERE NOT EXISTS (SELECT 1 FROM setting WHERE name = 'render')
UNION ALL
SELECT $NEEDS_RENDERING, 0, printf('Pages read as the server sent them: %,d.', unrendered)
FROM (SELECT count(*) AS unrendered FROM html_page
      WHERE EXISTS (SELECT 1 FROM setting WHERE name = 'render')
        AND id NOT IN (SELECT id FROM page_render WHERE rendered))
WHERE unrendered > 0;

-- The state of each rule if it finds nothing. Where not one page was seen, whatever kept pages
-- from being seen is a total gap.
CREATE VIEW coverage AS
WITH sight (is_blind) AS (
    SELECT NOT EXISTS (SELECT 1 FROM html_page WHERE host NOT IN (SELECT host FROM blind_start))
    LIMIT -1
),
cause (needs, is_total, why) AS (
    SELECT $NEEDS_PAGES, 1, 'No page of the site was seen.' FROM sight WHERE is_blind
    UNION ALL
    SELECT $NEEDS_ENTRIES, 1, 'No URL was asked for.'
    WHERE NOT EXISTS (SELECT 1 FROM tally
                      WHERE state IN ($STATE_FETCHED, $STATE_FAILED) AND count > 0)
    UNION ALL
    SELECT $NEEDS_PAGES, (SELECT is_blind FROM sight), why FROM blind_spot
    UNION ALL
    SELECT needs, is_total OR (needs & $NEEDS_PAGES AND (SELECT is_blind FROM sight)), why FROM gap
    UNION ALL
    SELECT * FROM rendering_gap
    LIMIT -1
),
worst AS (
    SELECT r.*, (SELECT max(is_total) FROM cause c WHERE c.needs & r.needs) AS is_total FROM rule r
)
SELECT name AS rule,
       severity,
       CASE is_total WHEN 1 THEN 'not-run' WHEN 0 THEN 'partial' ELSE 'passed' END AS state,
       (SELECT group_concat(why, ' ') FROM cause c
        WHERE c.needs & w.needs AND c.is_total = w.is_total) AS why,
       title,
       advice
FROM worst w;

CREATE VIEW checks AS
SELECT c.rule,
       c.severity,
       iif(f.findings > 0, 'failed', c.state) AS state,
       coalesce(f.findings, 0) AS findings,
       c.why,
       c.title,
       c.advice
FROM coverage c
     LEFT JOIN (SELECT rule, count(*) AS findings FROM findings GROUP BY rule) f ON f.rule = c.rule;
