-- Pages that were given to the browser, unless --render auto found that it added nothing.
CREATE TABLE page_render (
    id INTEGER PRIMARY KEY,   -- of the url
    rendered INTEGER NOT NULL, -- 0 if the page was read as the server sent it after all
    problem TEXT,             -- why it is not rendered, or not whole
    script_links BLOB,        -- '1' or '0' for each ordinal of its links: whether a script made it
    was_shell INTEGER NOT NULL, -- as the server sent it: see web/page_traits.h
    says_not_found INTEGER NOT NULL, -- and was recorded with a 200 all the same
    -- What the server sent, where scripts changed it. '' stands for none.
    sent_title TEXT,
    sent_canonical TEXT,
    sent_robots TEXT
);
