-- What --text, --content and --extract keep, and the views of it: see evcrawl-content(7).

CREATE TABLE page_extract (
    id INTEGER NOT NULL, -- of the url
    name TEXT NOT NULL,
    ordinal INTEGER NOT NULL,
    value TEXT,          -- NULL if the element lacks the attribute
    PRIMARY KEY (id, name, ordinal)
) WITHOUT ROWID;

CREATE VIEW extracts AS
SELECT u.url, e.name, e.ordinal, e.value FROM page_extract e JOIN url u ON u.id = e.id;
