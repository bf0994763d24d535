-- Links to update: they reach a live page only through redirects.
SELECT l.source, l.target, c.final AS should_be, c.hops
FROM links l JOIN redirect_chains c ON c.start = l.target
WHERE l.kind = 'a' AND c.final_status BETWEEN 200 AND 299
GROUP BY l.source, l.target
ORDER BY l.source, l.target;
