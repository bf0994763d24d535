
-- Which pages link to each URL, as of the latest `analyze`: see incoming.c.
CREATE TABLE incoming (
    block INTEGER PRIMARY KEY,
    sources BLOB NOT NULL
);
