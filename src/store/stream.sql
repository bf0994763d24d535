-- The pages that --stream has yet to print, in the order of their responses. A row is committed with
-- its page, and deleted only after its line was written. A merge leaves it behind.
CREATE TABLE stream_queue (
    position INTEGER PRIMARY KEY,
    id INTEGER NOT NULL -- of the url
);
