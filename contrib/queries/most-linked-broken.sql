-- Broken URLs by the number of pages that link to them: what to mend or redirect first.
SELECT target AS url,
       coalesce(reason, final_status) AS problem,
       count(DISTINCT source) AS linking_pages,
       min(source) AS example
FROM broken_links
GROUP BY target
ORDER BY linking_pages DESC, url;
