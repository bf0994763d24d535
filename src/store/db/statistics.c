#include "store/db/statistics.h"

/* The row says that url_by_text has one generation, so that a URL is sought in each generation
 * rather than by a scan of the table: see store/url_index.h. With a higher count the seek looks so
 * dear that `links JOIN pages ON url = target` is planned as two nested scans. The number of rows
 * is what SQLite assumes of any table. The first ANALYZE only creates sqlite_stat1, and the second
 * reads it. */
void statistics_write(Db *db)
{
    db_script(db,
              "ANALYZE main.sqlite_schema; DELETE FROM main.sqlite_stat1 WHERE tbl = 'url';"
              "INSERT INTO main.sqlite_stat1 VALUES ('url', 'url_by_text', '1048576 1048576 1');"
              "ANALYZE main.sqlite_schema");
}
