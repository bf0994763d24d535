-- Responses that would change a good copy beyond recognition. They wait here until the rest of
-- their host has shown whether it is in an outage: see crawl/recrawl/host_watch.h.
CREATE TABLE held_response (
    id INTEGER PRIMARY KEY,     -- of the url
    host INTEGER NOT NULL,
    signature INTEGER NOT NULL, -- this and the next three are a Turn: see outages.h
    was INTEGER,
    cause TEXT NOT NULL,
    detail TEXT,
    status INTEGER NOT NULL,
    failure TEXT,               -- a body that was cut at our own limit
    received_at INTEGER NOT NULL,
    duration INTEGER NOT NULL,
    fields BLOB NOT NULL,       -- a line "name:value" for each
    body BLOB,
    render TEXT                 -- see page_render_pack()
);
CREATE INDEX held_response_by_host ON held_response (host, signature);

-- Hosts of which most pages turned at once.
CREATE TABLE outage (
    host INTEGER PRIMARY KEY,
    since INTEGER NOT NULL,
    seen_at INTEGER NOT NULL,
    is_confirmed INTEGER NOT NULL, -- it has lasted, so that its responses now replace the copies
    signature INTEGER NOT NULL,    -- 0 if the pages fail or refuse
    cause TEXT NOT NULL,
    detail TEXT
);
