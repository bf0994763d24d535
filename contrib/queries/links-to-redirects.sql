-- Links to update: they reach a live page only through redirects.
-- MATERIALIZED and CROSS JOIN make it read the links once, not once for each redirect.
WITH moved AS MATERIALIZED (SELECT * FROM redirect_chains WHERE final_status BETWEEN 200 AND 299)
SELECT DISTINCT l.source, l.target, m.final AS should_be, m.hops
FROM links l CROSS JOIN moved m ON m.start = l.target
WHERE l.kind = 'a'
ORDER BY l.source, l.target;
