
-- Which pages link to each URL, as of the latest `analyze`: see incoming.c.
CREATE TABLE incoming (
    first INTEGER PRIMARY KEY, -- the id of the first url that the row covers
    sources BLOB NOT NULL
);
