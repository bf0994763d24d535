-- What a node of a cluster keeps: see crawl/cluster/cluster.h.

-- Notes that Redis has yet to acknowledge, in the order in which they must reach it.
CREATE TABLE cluster_outbox (
    id INTEGER PRIMARY KEY,
    log INTEGER NOT NULL,
    notes TEXT NOT NULL
);

-- How far each log has been read.
CREATE TABLE cluster_cursor (
    log INTEGER PRIMARY KEY,
    serial INTEGER NOT NULL
);

-- Every node, as this one last heard of it.
CREATE TABLE cluster_node (
    name TEXT NOT NULL,
    state TEXT NOT NULL,
    partitions INTEGER NOT NULL,
    pages INTEGER NOT NULL,
    queued INTEGER NOT NULL
);
