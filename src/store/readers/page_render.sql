-- Pages that were given to the browser, unless --render auto found that it added nothing.
CREATE TABLE page_render (
    id INTEGER PRIMARY KEY,   -- of the url
    rendered INTEGER NOT NULL, -- 0 if the page was read as the server sent it after all
    problem TEXT,             -- why it is not rendered, or not whole
    script_links BLOB,        -- '1' or '0' for each ordinal of its links: whether a script made it
    -- What the server sent, where scripts changed it. '' stands for none.
    sent_title TEXT,
    sent_canonical TEXT,
    sent_robots TEXT
);
