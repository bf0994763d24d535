-- What a database of format 1 needs beyond the copying of columns that migrate.c does.
--
-- When this runs, every table has its new form and the columns that kept their names are filled.
-- A table that has changed or gone is still there as format_1_NAME. Views, triggers and new indexes
-- do not exist yet.

INSERT INTO page_title (id, title) SELECT id, title FROM format_1_response WHERE title IS NOT NULL;
INSERT INTO page_readers SELECT id, 'text' FROM page_text;
-- Format 1 did not note which pages were read for their assets. If any was, all are taken to be.
INSERT INTO page_readers
SELECT id, 'assets ' FROM format_1_response
WHERE text_digest IS NOT NULL AND EXISTS (SELECT 1 FROM url WHERE flags & $URL_ASSET)
ON CONFLICT DO UPDATE SET names = 'assets ' || names;

-- As judgement_of() does for the reasons that format 1 knew.
UPDATE response SET judgement = CASE
    WHEN status IN (404, 410) THEN $JUDGEMENT_GONE
    WHEN status IN (401, 403, 407, 429, 503) OR status > 599 THEN $JUDGEMENT_REFUSED
    WHEN status >= 400 THEN $JUDGEMENT_FAILED
    ELSE $JUDGEMENT_CUT END
WHERE status >= 400 OR (SELECT reason FROM url WHERE id = response.id) != 'parser';

-- Format 1's trap rules judged pages differently, so only their counts of cut URLs are kept. Their
-- flag 1024 is free again.
DELETE FROM pattern WHERE cut = 0;
UPDATE pattern SET barren = 0;
DELETE FROM pattern_text;
UPDATE url SET flags = flags & ~1024 WHERE flags & 1024;

-- Format 1 dropped the links that are no URLs, so the audit cannot say that there are none.
INSERT INTO meta SELECT 'lacks_bad_hrefs', 1 WHERE EXISTS (SELECT 1 FROM response);
