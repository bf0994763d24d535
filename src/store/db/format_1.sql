-- What a database of format 1 needs beyond the copying of columns that migrate.c does.
--
-- When this runs, every table has its new form and the columns that kept their names are filled.
-- A table that has changed or gone is still there as format_1_NAME. Views, triggers and new indexes
-- do not exist yet.

INSERT INTO page_title SELECT id, title FROM format_1_response WHERE title IS NOT NULL;
INSERT INTO page_readers SELECT id, 'text' FROM page_text;
