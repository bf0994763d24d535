
-- What --check fragments keeps: see crawl/readers/fragments.c.

-- Every id of a page, and the name of every a element, as a JSON array.
CREATE TABLE page_anchor (
    id INTEGER PRIMARY KEY, -- of the url
    names TEXT NOT NULL
);

-- A page's links with a fragment, but for those to its own anchors, as JSON whose keys may repeat:
--     {"https://example.org/faq": {"fees": ["link text"], "café": ["more", "café", "caf%C3%A9"]}}
-- The inner key is the decoded fragment. After the text come its written and encoded forms, where
-- those differ from it: see web/fragment.h.
CREATE TABLE page_fragment (
    id INTEGER PRIMARY KEY, -- of the url
    links TEXT NOT NULL
);

-- The pages whose anchors are all known. A shell gets its own from scripts, and a page that only
-- forwards the visitor may hand the fragment on.
CREATE VIEW anchored_page AS
SELECT n.id FROM page_anchor n CROSS JOIN response a ON a.id = n.id
WHERE a.judgement = $JUDGEMENT_WHOLE
  AND NOT EXISTS (SELECT 1 FROM page_trait
                  WHERE id = n.id AND traits & ($PAGE_SHELL | $PAGE_FORWARDS));

-- The key of an anchor is one string, because NOT IN on a pair scans the whole set at each miss.
-- json_each stands in for json_extract, which some versions refuse under trusted_schema=off.
CREATE VIEW broken_fragments AS
WITH known (name) AS (
    SELECT n.id || '#' || j.value FROM page_anchor n CROSS JOIN json_each(n.names) j
),
aimed AS (
    SELECT p.id AS source, t.key AS target, t.value AS links, coalesce(e.final, u.id) AS page
    FROM page_fragment p CROSS JOIN json_each(p.links) t CROSS JOIN url u ON u.url = t.key
         LEFT JOIN (SELECT * FROM redirect_end WHERE hops <= 20 LIMIT -1) e ON e.id = u.id
    WHERE coalesce(e.final, u.id) IN anchored_page
    LIMIT -1
)
SELECT DISTINCT (SELECT url FROM url WHERE id = a.source) AS source,
       CAST(a.target AS TEXT) AS target,
       CAST(coalesce((SELECT value FROM json_each(f.value) WHERE key = 1), f.key) AS TEXT) AS fragment,
       (SELECT value FROM json_each(f.value) WHERE key = 0) AS anchor,
       (SELECT url FROM url WHERE id = a.page) AS final
FROM aimed a CROSS JOIN json_each(a.links) f
WHERE a.page || '#' || f.key NOT IN known
  AND NOT EXISTS (SELECT 1 FROM json_each(f.value) e
                  WHERE e.key = 2 AND a.page || '#' || e.value IN known);
