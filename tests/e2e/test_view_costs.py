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
