"""What queries of the views cost in a stock SQLite, counted in instructions of its machine."""

import random
import sqlite3
from contextlib import closing

PAGES = 500
PAGE = "'http://h7.test/7'"

SEEKS = [
    f"SELECT * FROM links WHERE source = {PAGE}",
    f"SELECT * FROM links JOIN pages ON url = target WHERE source = {PAGE}",
    f"SELECT * FROM pages JOIN links ON url = target WHERE source = {PAGE}",
    f"SELECT * FROM links a JOIN links b ON b.source = a.target WHERE a.source = {PAGE}",
    f"SELECT * FROM pages WHERE url = {PAGE}",
    f"SELECT * FROM scores WHERE url = {PAGE}",
    f"SELECT * FROM changes WHERE url = {PAGE}",
]

PASSES = [
    f"SELECT * FROM links WHERE target = {PAGE}",
    "SELECT * FROM links WHERE target IN (SELECT url FROM pages WHERE status = 200)",
    "SELECT * FROM pages JOIN links ON url = target WHERE status = 200 AND state = 'fetched'",
    "SELECT * FROM links JOIN pages ON url = target WHERE status = 200",
    "SELECT * FROM pages JOIN links ON url = source",
    "SELECT * FROM pages a, pages b, links WHERE a.url = source AND b.url = target",
    "SELECT url, count(source) FROM pages LEFT JOIN links ON url = target GROUP BY url",
    "SELECT url, (SELECT count(*) FROM links WHERE source = url) FROM pages",
    "SELECT url FROM pages WHERE url NOT IN (SELECT target FROM links)",
    "SELECT * FROM links a JOIN links b ON b.source = a.target AND b.target = a.source",
    "SELECT * FROM scores JOIN links ON url = target",
    "SELECT * FROM links LEFT JOIN scores ON url = target",
    "SELECT * FROM pages LEFT JOIN scores USING (url)",
    "SELECT * FROM scores LEFT JOIN pages USING (url)",
    "SELECT url, (SELECT pagerank FROM scores s WHERE s.url = p.url) FROM pages p",
    "SELECT * FROM hosts LEFT JOIN pages USING (host)",
    "SELECT * FROM hosts JOIN host_links ON host = target",
]


def analysed(evcrawl, pages, *options):
    """Five links a page, and ten pages a host."""
    draw = random.Random(1)
    urls = [f"http://h{page % (pages // 10)}.test/{page}" for page in range(pages)]
    edges = "".join(f"{url},{draw.choice(urls)}\n" for url in urls for _ in range(5))
    name = f"{pages}.db"
    evcrawl.run("analyze", "--edges", evcrawl.file("edges.csv", edges), "--db", name, *options)
    return evcrawl.folder / name


def cost(database, query):
    ticks = []
    with closing(sqlite3.connect(database)) as db:
        db.execute("SELECT * FROM pages LIMIT 0")  # reads the schema
        db.set_progress_handler(lambda: ticks.append(None), 100)
        db.execute(query).fetchall()
    return len(ticks) + 1


def too_steep(queries, small, large, limit):
    growths = {query: cost(large, query) / cost(small, query) for query in queries}
    return {query: growth for query, growth in growths.items() if growth > limit}


def test_a_seek_does_not_grow_and_no_join_is_quadratic(evcrawl):
    small, large = analysed(evcrawl, PAGES), analysed(evcrawl, 4 * PAGES)
    assert too_steep(SEEKS, small, large, 1.5) == {}
    assert too_steep(PASSES, small, large, 5) == {}


def test_the_links_of_one_host_cost_far_less_than_all(evcrawl):
    database = analysed(evcrawl, PAGES)
    one = cost(database, "SELECT * FROM host_links WHERE source = 'h7.test'")
    assert one < cost(database, "SELECT * FROM host_links") / 10


def test_the_scores_of_hosts_join_by_an_index(evcrawl):
    small, large = (analysed(evcrawl, pages, "--level", "host") for pages in (PAGES, 4 * PAGES))
    joins = ["SELECT host, (SELECT pagerank FROM scores WHERE url = host) FROM hosts"]
    assert too_steep(joins, small, large, 5) == {}


AUDIT_VIEWS = {
    "broken_links": ["source", "target"],
    "redirect_chains": ["start", "final"],
    "orphans": ["url"],
    "title_faults": ["url"],
    "canonical_faults": ["url", "canonical"],
    "sitemap_faults": ["url"],
    "findings": ["url", "target"],
}
AUDIT_JOINS = [
    "SELECT * FROM {view}",
    "SELECT * FROM pages p JOIN {view} v ON p.url = v.{column}",
    "SELECT * FROM {view} v JOIN pages p ON p.url = v.{column} WHERE p.state = 'fetched'",
    "SELECT * FROM pages p LEFT JOIN {view} v ON p.url = v.{column}",
    "SELECT * FROM scores s JOIN {view} v ON s.url = v.{column} ORDER BY pagerank DESC",
    "SELECT * FROM {view} v JOIN links k ON k.target = v.{column}",
    "SELECT url FROM pages WHERE url NOT IN (SELECT {column} FROM {view})",
]


def with_faults(database):
    """Each kind is on a fixed share of the pages."""
    with closing(sqlite3.connect(database)) as db:
        db.executescript(
            """
            UPDATE response SET content_type = 'text/html';
            DELETE FROM page_title;
            INSERT INTO page_title (id, title) SELECT id, 'Same' FROM response WHERE id % 3;
            UPDATE response SET status = 404, judgement = 2 WHERE id % 10 = 0;
            UPDATE response SET status = 301, redirect = id + 1 WHERE id % 10 IN (1, 2, 3);
            UPDATE link_list SET canonical = id + 5 WHERE id % 10 = 5;
            UPDATE url SET flags = flags | 8, depth = NULL WHERE id % 10 IN (0, 6);
            """
        )
        assert all(db.execute(f"SELECT * FROM {view}").fetchone() for view in AUDIT_VIEWS)
    return database


def test_no_join_with_an_audit_view_is_quadratic(evcrawl):
    small, large = (with_faults(analysed(evcrawl, pages)) for pages in (PAGES, 4 * PAGES))
    queries = {
        join.format(view=view, column=column)
        for view, columns in AUDIT_VIEWS.items()
        for column in columns
        for join in AUDIT_JOINS
    }
    assert too_steep(queries, small, large, 6) == {}
    one = cost(large, f"SELECT * FROM broken_links WHERE source = {PAGE}")
    assert one < cost(large, "SELECT * FROM broken_links") / 2
