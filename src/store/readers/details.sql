
-- What --check seo keeps. web/on_page/facts.h explains the columns, and evcrawl-seo(7) the views.
-- In each table, id is that of the page's url.

CREATE TABLE page_detail (
    id INTEGER PRIMARY KEY,
    titles INTEGER NOT NULL,
    descriptions INTEGER NOT NULL,
    h1s INTEGER NOT NULL,
    words INTEGER NOT NULL,
    text_bytes INTEGER NOT NULL,
    nofollow INTEGER NOT NULL,
    quirks INTEGER NOT NULL,
    language TEXT,
    edition TEXT,
    robots TEXT,
    viewport TEXT,
    canonical TEXT,
    description TEXT,
    h1 TEXT,
    og_title TEXT,
    og_type TEXT,
    og_image TEXT,
    og_url TEXT
);

CREATE TABLE page_heading (
    id INTEGER,
    ordinal INTEGER,
    level INTEGER NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (id, ordinal)
) WITHOUT ROWID;

CREATE TABLE page_image (
    id INTEGER,
    ordinal INTEGER,
    src TEXT,
    alt TEXT,
    width INTEGER, -- stays text if it is no number, as "100%" is not
    height INTEGER,
    PRIMARY KEY (id, ordinal)
) WITHOUT ROWID;

CREATE TABLE page_hreflang (
    id INTEGER,
    target TEXT,
    hreflang TEXT,
    PRIMARY KEY (id, target, hreflang)
) WITHOUT ROWID;

CREATE TABLE page_json_ld (
    id INTEGER,
    ordinal INTEGER,
    is_valid INTEGER NOT NULL,
    type TEXT,
    json TEXT NOT NULL,
    PRIMARY KEY (id, ordinal)
);

CREATE TABLE page_header (
    id INTEGER,
    ordinal INTEGER,
    name TEXT NOT NULL,
    value TEXT, -- NULL if it may be a secret
    PRIMARY KEY (id, ordinal)
) WITHOUT ROWID;

CREATE TABLE page_flaw (
    id INTEGER,
    kind INTEGER, -- a FlawKind
    target TEXT,  -- '' for none, like the next
    detail TEXT,
    PRIMARY KEY (id, kind, target, detail)
) WITHOUT ROWID;

CREATE VIEW page_details AS
SELECT u.url, (SELECT title FROM page_title WHERE id = d.id) AS title, d.description, d.h1,
       d.language, d.canonical, d.robots, d.words,
       NOT a.noindex AND (SELECT canonical FROM link_list WHERE id = d.id) IS NULL AS indexable,
       d.viewport, d.og_title, d.og_type, d.og_image, d.og_url
FROM page_detail d JOIN url u ON u.id = d.id JOIN response a ON a.id = d.id;

CREATE VIEW headings AS
SELECT url, ordinal, level, text FROM page_heading JOIN url USING (id);

CREATE VIEW images AS
SELECT url, ordinal, src, alt, width, height FROM page_image JOIN url USING (id);

CREATE VIEW hreflangs AS
SELECT url, hreflang, target FROM page_hreflang JOIN url USING (id);

CREATE VIEW structured_data AS
SELECT url, ordinal, type, is_valid, json FROM page_json_ld JOIN url USING (id);

CREATE VIEW headers AS
SELECT url, ordinal, name, value FROM page_header JOIN url USING (id);
