-- The private tables. Times are microseconds since 1970; reasons are the names of web/reason.h;
-- the numbers in state and flags are those of schema.h, which SQL calls by name: see db/sql_names.h.

-- Facts about the whole crawl, by the keys of schema.h.
CREATE TABLE meta (
    key TEXT PRIMARY KEY,
    value
) WITHOUT ROWID;

-- The options the crawl runs with, as typed. Never a secret.
CREATE TABLE setting (
    name TEXT NOT NULL,
    value TEXT NOT NULL
);

-- How many pages have each state, reason ('' for none) and status (0 for none), so that totals
-- cost the same at any size.
CREATE TABLE tally (
    state INTEGER,
    reason TEXT,
    status INTEGER,
    count INTEGER NOT NULL,
    PRIMARY KEY (state, reason, status)
) WITHOUT ROWID;

-- The host of every known URL, without a port.
CREATE TABLE host (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    domain TEXT NOT NULL,
    address TEXT,
    pages INTEGER NOT NULL DEFAULT 0,      -- fetched, and not just probed
    queued INTEGER NOT NULL DEFAULT 0,     -- rows of url, sitemaps included
    robots TEXT,                           -- how its latest robots.txt went
    reason TEXT,                           -- why it is set aside
    last_start INTEGER NOT NULL DEFAULT 0, -- of its latest request
    not_before INTEGER NOT NULL DEFAULT 0, -- the end of a pause that the server asked for
    crawl_delay INTEGER NOT NULL DEFAULT 0,
    clock REAL NOT NULL DEFAULT 0          -- see FoundLink in frontier/strategy.h
);
CREATE INDEX host_by_domain ON host (domain);
CREATE INDEX host_with_work ON host (id) WHERE queued > 0;
CREATE INDEX host_set_aside ON host (id) WHERE reason IS NOT NULL;

-- The visited set and the frontier. A sitemap waits here too, as 'sitemap:' and its URL, since a
-- page may link to the same URL.
CREATE TABLE url (
    id INTEGER PRIMARY KEY,
    url TEXT NOT NULL,
    host INTEGER NOT NULL,
    state INTEGER NOT NULL,
    reason TEXT,
    depth INTEGER,         -- NULL while no path from a seed is known
    parent INTEGER,        -- the page before this one on a shortest path, or that first named it
    flags INTEGER NOT NULL DEFAULT 0,
    hops INTEGER NOT NULL DEFAULT 0, -- redirects, or sitemap indexes, that it took to get here
    attempts INTEGER NOT NULL DEFAULT 0,
    rank REAL,             -- its place in the host's queue, which it keeps while a budget holds it
    generation INTEGER NOT NULL DEFAULT 0 -- see url_index.h
);
CREATE UNIQUE INDEX url_by_text ON url (generation, url);
CREATE INDEX url_queue ON url (host, rank) WHERE rank IS NOT NULL AND state != $STATE_SKIPPED;

-- A Bloom filter of the URLs of each full generation.
CREATE TABLE url_filter (
    generation INTEGER PRIMARY KEY,
    checksum INTEGER NOT NULL,
    bits BLOB NOT NULL
);

-- The latest response to each fetched URL.
CREATE TABLE response (
    id INTEGER PRIMARY KEY, -- of the url
    status INTEGER NOT NULL,
    fetched_at INTEGER NOT NULL,
    duration INTEGER,
    content_type TEXT,
    size INTEGER,           -- decoded; for a body that was not read, its Content-Length
    redirect INTEGER,       -- the url that Location names
    noindex INTEGER NOT NULL DEFAULT 0,
    fingerprint INTEGER,    -- of a whole page's bytes
    precedence INTEGER,     -- among equal pages, the one with the least is the original
    text_digest INTEGER,
    etag TEXT,
    last_modified TEXT,
    judgement INTEGER NOT NULL DEFAULT 0,        -- see web/judgement.h
    header_directives INTEGER NOT NULL DEFAULT 0 -- of X-Robots-Tag: 1 for noindex, 2 for nofollow
);
CREATE INDEX response_by_fingerprint ON response (fingerprint, precedence)
    WHERE fingerprint IS NOT NULL;

-- Why a URL's latest failure does not show that it is broken: a browser may well open it. A row
-- means nothing unless its URL is failed.
CREATE TABLE doubt (
    id INTEGER PRIMARY KEY, -- of the url
    cause TEXT NOT NULL     -- a phrase for people
);

-- All links of a page, in order, as a JSON array of integers: see link_list.h.
CREATE TABLE link_list (
    id INTEGER PRIMARY KEY, -- of the source url
    target_bits INTEGER NOT NULL,
    canonical INTEGER,      -- the first other url that the links name as canonical
    links TEXT NOT NULL
);

-- The text and rel of links. Rows are shared only while cached, so equal ones can occur. Anchor 0 has no
-- row: it stands for a link with neither.
CREATE TABLE anchor (
    id INTEGER PRIMARY KEY,
    anchor TEXT NOT NULL,
    rel TEXT NOT NULL
);

-- What each seed brings into scope. It holds enough for any --scope, which a resume may change.
CREATE TABLE scope_rule (
    domain TEXT,
    site TEXT,           -- the host without 'www.'
    port INTEGER,        -- 0 for the scheme's own
    prefix TEXT,
    prefix_only INTEGER, -- whatever --scope says
    PRIMARY KEY (domain, site, port, prefix, prefix_only)
) WITHOUT ROWID;

-- Seeds typed on the command line, which are trusted more than a list's.
CREATE TABLE typed_seed (
    url TEXT PRIMARY KEY,
    bare INTEGER NOT NULL,
    addresses TEXT -- where it first resolved, separated by spaces
);

-- The files given to -i and --known-urls, and how far each was read.
CREATE TABLE seed_list (
    path TEXT,
    known_urls INTEGER,
    signature TEXT, -- tells whether it is still the same file; NULL for a stream
    entries INTEGER NOT NULL,
    finished INTEGER NOT NULL,
    PRIMARY KEY (path, known_urls)
);

-- The part of each origin's robots.txt that applies to us.
CREATE TABLE robots (
    origin TEXT PRIMARY KEY,
    fetched_at INTEGER NOT NULL,
    rules TEXT NOT NULL
) WITHOUT ROWID;

-- Fetched pages whose depth has fallen, and whose links still need the new depth.
CREATE TABLE nearer (
    depth INTEGER,
    id INTEGER,
    PRIMARY KEY (depth, id)
) WITHOUT ROWID;

-- The trap rules' record of each URL pattern: see frontier/traps/record.h.
CREATE TABLE pattern (
    pattern TEXT PRIMARY KEY,
    pages INTEGER NOT NULL,
    indexable INTEGER NOT NULL DEFAULT 0,
    unindexable INTEGER NOT NULL DEFAULT 0,
    barren INTEGER NOT NULL,
    postponed INTEGER NOT NULL DEFAULT 0,
    cut INTEGER NOT NULL,
    sampled INTEGER NOT NULL DEFAULT 0 -- those were left after a sample, not cut as a trap
) WITHOUT ROWID;
CREATE INDEX pattern_with_cuts ON pattern (cut) WHERE cut > 0;

CREATE TABLE pattern_text (
    digest INTEGER PRIMARY KEY -- of a host and the wording of one of its pages
);
