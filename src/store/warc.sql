-- How far the crawl's archive had come at the last commit. At most one row.
CREATE TABLE warc_state (
    first TEXT NOT NULL,             -- the value of --warc
    run TEXT NOT NULL,               -- marks the files that the latest run began
    running INTEGER NOT NULL,        -- that run did not end in order, or has not ended yet
    number INTEGER NOT NULL,         -- of the current file; -1 before the first
    warcinfo TEXT NOT NULL,          -- the id of its first record
    length INTEGER NOT NULL,
    marked INTEGER NOT NULL DEFAULT 0 -- that run kept a marker file; those of format 1 did not
);

-- The index of the current file, which the key keeps sorted.
CREATE TABLE warc_index (line TEXT PRIMARY KEY) WITHOUT ROWID;

-- The record that holds a URL's present response, for a 304 to refer to.
CREATE TABLE warc_copy (
    id INTEGER PRIMARY KEY,          -- of the url
    record TEXT NOT NULL,
    date TEXT NOT NULL,
    digest TEXT NOT NULL,
    url TEXT                         -- of the record, if it has the same body under another URL
);

-- The first record of each body that came whole with status 200, for a repeat to refer to.
CREATE TABLE warc_body (
    digest TEXT NOT NULL,
    form TEXT NOT NULL,              -- its Content-Type and Content-Encoding
    record TEXT NOT NULL,
    date TEXT NOT NULL,
    url TEXT NOT NULL,
    PRIMARY KEY (digest, form)
) WITHOUT ROWID;
