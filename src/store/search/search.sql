-- The part of the search index that must follow every writer. Its other tables are made when they
-- are first needed: see index.h.

-- Each page that answered 2xx, and the page that a search shows for it: itself, or the one that
-- pages.duplicate_of names unless that is noindex.
CREATE VIEW search_candidate AS
SELECT a.id, u.url, u.host, (SELECT title FROM page_title WHERE id = a.id) AS title, a.noindex,
       coalesce((SELECT iif(noindex, NULL, id) FROM response WHERE fingerprint = a.fingerprint
                 ORDER BY precedence, id LIMIT 1), a.id) AS original
FROM response a CROSS JOIN url u ON u.id = a.id
WHERE a.status BETWEEN 200 AND 299 AND a.judgement != $JUDGEMENT_CHALLENGE
  AND u.flags & ($URL_SITEMAP | $URL_PROBED) = 0;

CREATE VIEW searchable AS
SELECT id, url, host, title FROM search_candidate WHERE NOT noindex AND original = id;

-- The seed with which fts.c salts words.
CREATE TABLE search_secret AS SELECT random() AS seed;

-- The pages whose text is in the index.
CREATE TABLE search_entry (
    id INTEGER PRIMARY KEY, -- of the url
    words INTEGER NOT NULL,
    is_cut INTEGER NOT NULL -- at FTS_MAX_TEXT
);

-- Texts that were stored since the index last looked.
CREATE TABLE search_arrival (
    id INTEGER PRIMARY KEY
);

-- Texts that are gone but still in the index, which can remove a text only if given its words.
CREATE TABLE search_departure (
    id INTEGER PRIMARY KEY,
    words INTEGER NOT NULL,
    is_cut INTEGER NOT NULL,
    text TEXT NOT NULL
);

-- Rows of page_text are inserted and deleted, never updated or replaced.
CREATE TRIGGER search_text_arrives AFTER INSERT ON page_text BEGIN
    INSERT INTO search_arrival VALUES (new.id);
END;

CREATE TRIGGER search_text_departs AFTER DELETE ON page_text BEGIN
    DELETE FROM search_arrival WHERE id = old.id;
    INSERT INTO search_departure SELECT *, old.text FROM search_entry WHERE id = old.id;
    DELETE FROM search_entry WHERE id = old.id;
END;
