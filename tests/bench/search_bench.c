/* Times one search against one FTS5 query, without the start of a process, which would hide both.
 * Each gives ten results with their snippets. Prints the microseconds of CPU for each.
 *
 * Usage: search-bench CRAWL QUERY BARE EXPRESSION */
#include "store/search/search.h"

#include <stdio.h>
#include <time.h>

#define LEAST_MICROSECONDS 100000

typedef size_t RunFn(void *subject, const char *query);

static double cpu_microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static size_t run_ours(void *db, const char *query)
{
    const SearchOptions options = search_default_options(clock_now());
    db_begin(db);
    g_autoptr(SearchResults) results = search_run(db, query, &options, NULL);
    return db_commit(db, NULL) && results ? results->hits->len : 0;
}

static size_t run_bare(void *statement, const char *expression)
{
    sqlite3_bind_text(statement, 1, expression, -1, SQLITE_STATIC);
    size_t count = 0;
    while (sqlite3_step(statement) == SQLITE_ROW)
        count++;
    sqlite3_reset(statement);
    return count;
}

static double time_of(RunFn *run, void *subject, const char *query)
{
    if (run(subject, query) == 0)
        g_error("nothing was found for %s", query);
    const double start = cpu_microseconds();
    int rounds = 0;
    for (; cpu_microseconds() - start < LEAST_MICROSECONDS; rounds++)
        run(subject, query);
    return (cpu_microseconds() - start) / rounds;
}

int main(int argc, char **argv)
{
    if (argc != 5)
        g_error("usage: search-bench CRAWL QUERY BARE EXPRESSION");
    g_autoptr(GError) error = NULL;
    g_autoptr(Db) db = search_open(argv[1], clock_now(), &error);
    g_assert_no_error(error);

    sqlite3 *bare = NULL;
    sqlite3_stmt *statement = NULL;
    sqlite3_open_v2(argv[3], &bare, SQLITE_OPEN_READONLY, NULL);
    sqlite3_exec(bare, "PRAGMA cache_size = -32768", NULL, NULL, NULL);
    if (sqlite3_prepare_v2(bare,
                           "SELECT url, title, snippet(bare, 2, '[', ']', '…', 32) FROM bare"
                           " WHERE bare MATCH ? ORDER BY rank LIMIT 10",
                           -1, &statement, NULL) != SQLITE_OK)
        g_error("%s: %s", argv[3], sqlite3_errmsg(bare));

    printf("%.1f %.1f\n", time_of(run_ours, db, argv[2]), time_of(run_bare, statement, argv[4]));
    sqlite3_finalize(statement);
    sqlite3_close(bare);
    return 0;
}
