
-- Pages that were given to the browser, unless --render auto found that it added nothing.
-- web/render_facts.h describes the columns.
CREATE TABLE page_render (
    id INTEGER PRIMARY KEY, -- of the url
    rendered INTEGER NOT NULL,
    problem TEXT,
    script_links BLOB,
    was_shell INTEGER NOT NULL,
    says_not_found INTEGER NOT NULL,
    sent_title TEXT,
    sent_canonical TEXT,
    sent_robots TEXT
);
