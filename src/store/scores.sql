
-- What the latest `analyze` found for each node of its graph. Whether that is still true, and which
-- graph it was, is in meta, under the keys of scores.c.
CREATE TABLE score (
    id INTEGER PRIMARY KEY, -- of the url; where there is a name, of a host
    name TEXT,              -- of the host or the domain; NULL for a page
    pagerank REAL NOT NULL,
    block_rank REAL NOT NULL,
    hub REAL NOT NULL,
    authority REAL NOT NULL,
    harmonic REAL NOT NULL,
    indegree INTEGER NOT NULL,
    outdegree INTEGER NOT NULL,
    bowtie INTEGER NOT NULL -- a BowtiePart of graph/bowtie.h
);

CREATE VIEW scores AS
SELECT coalesce(s.name, (SELECT url FROM url WHERE id = s.id)) AS url,
       s.pagerank,
       s.hub,
       s.authority,
       s.harmonic,
       s.indegree,
       s.outdegree,
       CASE s.bowtie WHEN 0 THEN 'core' WHEN 1 THEN 'in' WHEN 2 THEN 'out' WHEN 3 THEN 'tube'
            WHEN 4 THEN 'tendril' WHEN 5 THEN 'other' ELSE 'disconnected' END AS bowtie,
       s.block_rank,
       (SELECT value FROM meta WHERE key = 'scores_revision') !=
           coalesce((SELECT value FROM meta WHERE key = 'revision'), 0) AS stale,
       (SELECT value FROM meta WHERE key = 'scores_graph') AS graph
FROM score s;
