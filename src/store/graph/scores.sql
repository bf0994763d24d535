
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
CREATE INDEX score_by_name ON score (name) WHERE name IS NOT NULL;

-- In each half of the union the name is a plain column, so a join on it can use an index.
CREATE VIEW scores AS
SELECT s.url,
       s.pagerank,
       s.hub,
       s.authority,
       s.harmonic,
       s.indegree,
       s.outdegree,
       CASE s.bowtie WHEN $BOWTIE_CORE THEN 'core' WHEN $BOWTIE_IN THEN 'in'
            WHEN $BOWTIE_OUT THEN 'out' WHEN $BOWTIE_TUBE THEN 'tube'
            WHEN $BOWTIE_TENDRIL THEN 'tendril' WHEN $BOWTIE_OTHER THEN 'other'
            ELSE 'disconnected' END AS bowtie,
       s.block_rank,
       (SELECT value FROM meta WHERE key = 'scores_revision') !=
           coalesce((SELECT value FROM meta WHERE key = 'revision'), 0) AS stale,
       (SELECT value FROM meta WHERE key = 'scores_graph') AS graph
FROM (SELECT u.url, p.* FROM score p JOIN url u ON u.id = p.id WHERE p.name IS NULL
      UNION ALL
      SELECT name, * FROM score WHERE name IS NOT NULL) s;
