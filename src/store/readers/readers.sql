-- Tables that page readers write: see tables.h.

-- Pages that have a title element.
CREATE TABLE page_title (
    id INTEGER PRIMARY KEY, -- of the url
    title TEXT NOT NULL,
    body_digest INTEGER -- of the text alone, so that diff can tell a new title from a new text
);

-- Pages that show a crawler less than they show a visitor: see web/page_traits.h.
CREATE TABLE page_trait (
    id INTEGER PRIMARY KEY, -- of the url
    traits INTEGER NOT NULL
);

-- The text that is searched: the main content with --content, or else the visible text with --text.
CREATE TABLE page_text (
    id INTEGER PRIMARY KEY, -- of the url
    text TEXT NOT NULL
);

-- The optional readers that have read a page, if any has.
CREATE TABLE page_readers (
    id INTEGER PRIMARY KEY, -- of the url
    names TEXT NOT NULL     -- separated by spaces
);
