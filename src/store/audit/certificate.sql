
-- The certificate with which each https server last answered. Kept only with --check seo.
CREATE TABLE certificate (
    origin TEXT PRIMARY KEY,
    host TEXT NOT NULL,
    starts_at INTEGER NOT NULL,
    ends_at INTEGER NOT NULL,
    seen_at INTEGER NOT NULL
) WITHOUT ROWID;

CREATE VIEW certificates AS
SELECT origin || '/' AS url,
       strftime('%Y-%m-%dT%H:%M:%SZ', starts_at / 1e6, 'unixepoch') AS starts_at,
       strftime('%Y-%m-%dT%H:%M:%SZ', ends_at / 1e6, 'unixepoch') AS ends_at,
       strftime('%Y-%m-%dT%H:%M:%SZ', seen_at / 1e6, 'unixepoch') AS seen_at
FROM certificate;
