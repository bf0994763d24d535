-- What `recrawl` knows of each URL that has had a response or a failure.
CREATE TABLE revisit (
    id INTEGER PRIMARY KEY,          -- of the url
    due INTEGER,                     -- NULL while the url waits in its host's queue
    hinted INTEGER NOT NULL,         -- it is due because a sitemap says that it has changed
    visited_at INTEGER NOT NULL,     -- of the last visit that showed whether it had changed
    visits INTEGER NOT NULL,
    importance REAL NOT NULL,
    rate REAL NOT NULL,
    history BLOB,                    -- a ChangeHistory, as little-endian floats
    failures INTEGER NOT NULL,       -- in a row, at times when the network was known to work
    failing_since INTEGER NOT NULL,
    tried_at INTEGER NOT NULL        -- of the last visit, whatever came of it
);
CREATE INDEX revisit_by_due ON revisit (due) WHERE due IS NOT NULL;

-- URLs whose latest visits went wrong, while an earlier response is kept: see failing.h.
CREATE TABLE failing (
    id INTEGER PRIMARY KEY,     -- of the url
    since INTEGER NOT NULL,     -- the first of those visits; the other columns are the latest's
    judgement INTEGER NOT NULL, -- see web/judgement.h
    status INTEGER,
    cause TEXT NOT NULL
);

-- The visits to all pages of a folder, pooled: what its new pages start from.
CREATE TABLE folder_history (
    folder TEXT PRIMARY KEY,
    history BLOB NOT NULL
) WITHOUT ROWID;

-- What each sitemap listed when it was last read: pages, sitemaps, or where it redirects.
CREATE TABLE listing (
    id INTEGER PRIMARY KEY, -- of the sitemap's url
    entries TEXT NOT NULL   -- a JSON array of their ids
);

-- Hosts that have had a URL withdrawn as 'unlinked', and those of them that have no other kind.
-- Both ':' and '/' sort just below ';'.
CREATE TABLE host_with_unlinked (
    id INTEGER PRIMARY KEY
);

CREATE VIEW unlinked_host AS
SELECT h.id FROM host_with_unlinked w CROSS JOIN host h ON h.id = w.id
WHERE NOT EXISTS (
    SELECT 1 FROM (SELECT 'http://' AS scheme UNION ALL SELECT 'https://') CROSS JOIN url u
    WHERE u.url >= scheme || h.name AND u.url < scheme || h.name || ';'
      AND u.host = h.id AND u.reason IS NOT 'unlinked')
  AND h.pages = 0;

-- See sitemap_owners.h.
CREATE TABLE sitemap_owner (
    sitemap INTEGER,
    origin TEXT,
    PRIMARY KEY (sitemap, origin)
) WITHOUT ROWID;
CREATE INDEX sitemap_owner_by_origin ON sitemap_owner (origin);

CREATE TABLE change (
    id INTEGER PRIMARY KEY,
    url INTEGER NOT NULL,
    at INTEGER NOT NULL,
    kind TEXT NOT NULL
);
CREATE INDEX change_by_url ON change (url, at);

CREATE VIEW changes AS
SELECT u.url, strftime('%Y-%m-%dT%H:%M:%fZ', c.at / 1e6, 'unixepoch') AS at, c.kind AS change
FROM change c JOIN url u ON u.id = c.url;
