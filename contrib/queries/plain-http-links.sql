-- Links from https pages to http URLs. Those of kind asset or frame are mixed content, which
-- browsers block or upgrade; assets are recorded by crawl --check assets.
SELECT DISTINCT source, target, kind
FROM links
WHERE source LIKE 'https:%' AND target LIKE 'http:%'
ORDER BY kind NOT IN ('asset', 'frame'), source, target;
