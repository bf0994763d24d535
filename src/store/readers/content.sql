-- What --text, --content and --extract keep, and the views of it: see evcrawl-content(7).

-- Visible text, where the main content has taken its place in page_text.
CREATE TABLE page_whole_text (
    id INTEGER PRIMARY KEY, -- of the url
    text TEXT NOT NULL
);

CREATE VIEW texts AS
SELECT u.url,
       coalesce((SELECT text FROM page_whole_text WHERE id = r.id),
                (SELECT text FROM page_text WHERE id = r.id), '') AS text
FROM page_readers r JOIN url u ON u.id = r.id
WHERE instr(' ' || r.names || ' ', ' text ');

-- With page_text and page_outline, this is the CutPage of web/content/template.h.
CREATE TABLE page_content (
    id INTEGER PRIMARY KEY, -- of the url
    language TEXT,
    markdown TEXT NOT NULL,
    removed BLOB NOT NULL
);

-- The small part, by which the pages of a host are compared. See ContentFacts in page_content.h.
CREATE TABLE page_outline (
    id INTEGER PRIMARY KEY, -- of the url
    host INTEGER NOT NULL,  -- a hash of its name
    subject INTEGER NOT NULL,
    digest INTEGER NOT NULL,
    version INTEGER NOT NULL, -- a hash of the template that the page was cut with
    outline BLOB NOT NULL,
    margin BLOB NOT NULL
);
CREATE INDEX page_outline_by_subject ON page_outline (host, subject, digest);
CREATE INDEX page_outline_by_version ON page_outline (host, version);

-- Triggers fill this, so a merge need not copy it.
CREATE TABLE content_host (
    host INTEGER PRIMARY KEY,
    arrivals INTEGER NOT NULL DEFAULT 1,   -- how many pages have ever been stored
    is_settled INTEGER NOT NULL DEFAULT 0, -- the template is up to date, and cut from every page
    template BLOB
);
CREATE INDEX content_host_unsettled ON content_host (host) WHERE NOT is_settled;

CREATE TRIGGER page_outline_arrives AFTER INSERT ON page_outline BEGIN
    INSERT INTO content_host (host) VALUES (new.host)
    ON CONFLICT (host) DO UPDATE SET arrivals = arrivals + 1, is_settled = 0;
END;

CREATE TRIGGER page_outline_departs AFTER DELETE ON page_outline BEGIN
    UPDATE content_host SET is_settled = 0 WHERE host = old.host;
END;

CREATE VIEW contents AS
SELECT u.url,
       (SELECT title FROM page_title WHERE id = c.id) AS title,
       c.language,
       coalesce((SELECT text FROM page_text WHERE id = c.id), '') AS text,
       c.markdown
FROM page_content c JOIN url u ON u.id = c.id;

CREATE TABLE page_extract (
    id INTEGER NOT NULL, -- of the url
    name TEXT NOT NULL,
    ordinal INTEGER NOT NULL,
    value TEXT,          -- NULL if the element lacks the attribute
    PRIMARY KEY (id, name, ordinal)
) WITHOUT ROWID;

CREATE VIEW extracts AS
SELECT u.url, e.name, e.ordinal, e.value FROM page_extract e JOIN url u ON u.id = e.id;
