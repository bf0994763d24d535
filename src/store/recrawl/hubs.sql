-- The WebSub hub that a page or a feed names. Nothing of a subscription is stored.
CREATE TABLE websub_topic (
    id INTEGER PRIMARY KEY, -- of the url
    hub TEXT,               -- NULL for a feed that has been read and names none
    topic TEXT
);
CREATE INDEX websub_topic_by_hub ON websub_topic (hub, topic) WHERE hub IS NOT NULL;
