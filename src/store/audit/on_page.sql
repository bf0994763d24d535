
-- What the rules of --check seo share. All of it is empty in a crawl without that check.

-- Every page that the check has read.
CREATE VIEW surveyed_page AS
SELECT d.*, u.url, u.host, u.depth, u.flags, a.status, a.noindex, a.judgement, a.size, a.duration,
       a.fetched_at,
       (SELECT title FROM page_title WHERE id = d.id) AS title,
       (SELECT canonical FROM link_list WHERE id = d.id) AS canonical_id
FROM page_detail d CROSS JOIN url u ON u.id = d.id CROSS JOIN response a ON a.id = d.id;

-- The pages of which it is known what they lack: not cut short, and no shell or mere meta refresh.
CREATE VIEW whole_page AS
SELECT * FROM surveyed_page p
WHERE judgement = $JUDGEMENT_WHOLE
  AND NOT EXISTS (SELECT 1 FROM page_trait
                  WHERE id = p.id AND traits & ($PAGE_SHELL | $PAGE_FORWARDS));

-- Those of them that a search engine would list.
CREATE VIEW listable_page AS
SELECT * FROM whole_page WHERE NOT noindex AND canonical_id IS NULL;

-- The files of a folder that are there to be served in the place of others, and that no page or
-- sitemap is meant to name: the error page, and the stubs that forward from old addresses.
CREATE VIEW stand_in_page AS
SELECT id, url FROM url u
WHERE EXISTS (SELECT 1 FROM setting WHERE name = 'folder') AND flags & $URL_IN_SITEMAP = 0
  AND (url GLOB '*/404.html' OR url GLOB '*/404/'
       OR (SELECT traits FROM page_trait WHERE id = u.id) & $PAGE_FORWARDS);

CREATE VIEW flaw AS
SELECT f.id, (SELECT url FROM url WHERE id = f.id) AS url, kind, nullif(target, '') AS target,
       nullif(detail, '') AS detail
FROM page_flaw f;

-- The pages whose canonical names a further one, and whether that leads back within 20 steps.
CREATE VIEW canonical_chain AS
WITH RECURSIVE walk (id, canonical, further, reached, steps) AS (
    SELECT l.id, l.canonical, n.canonical, n.canonical, 2
    FROM page_detail d CROSS JOIN link_list l ON l.id = d.id
         CROSS JOIN link_list n ON n.id = l.canonical
    WHERE n.canonical IS NOT NULL
    UNION ALL
    SELECT w.id, w.canonical, w.further, n.canonical, w.steps + 1
    FROM walk w CROSS JOIN link_list n ON n.id = w.reached
    WHERE w.reached != w.id AND w.steps < 20 AND n.canonical IS NOT NULL
)
SELECT (SELECT url FROM url WHERE id = w.id) AS url,
       (SELECT url FROM url WHERE id = w.canonical) AS canonical,
       (SELECT url FROM url WHERE id = w.further) AS further,
       max(reached = id) AS is_loop
FROM walk w GROUP BY id;

-- The hreflang links of listable pages. A variant such as /shoes?sort=price repeats the links of
-- its canonical, and no translation links back to it.
CREATE VIEW translation AS
SELECT p.id, p.url, h.hreflang, h.target, (SELECT id FROM url WHERE url = h.target) AS target_id
FROM page_hreflang h CROSS JOIN listable_page p ON p.id = h.id;

-- The site's own URLs that have moved for good, to somewhere that works.
CREATE VIEW moved_url AS
SELECT a.id, a.redirect, u.host FROM response a INDEXED BY response_by_redirect
     CROSS JOIN url u ON u.id = a.id
WHERE EXISTS (SELECT 1 FROM page_detail) AND a.redirect IS NOT NULL AND a.status IN (301, 308)
  AND u.flags & ($URL_PROBED | $URL_SITEMAP) = 0 AND +a.id NOT IN (SELECT id FROM failure);

CREATE VIEW heavy_image AS
SELECT id, size FROM response
WHERE EXISTS (SELECT 1 FROM page_detail) AND size > 500 * 1024 AND status / 100 = 2
  AND content_type GLOB 'image/*';
