"""Each page of `serve`, from 1,000 to a million pages.

The crawl is that of the random model, given the URLs, titles and faults of a shop. The times are
those that a client waits, so they need an idle machine.
"""

import json
import sqlite3
import statistics
import time
import urllib.request
from contextlib import closing
from pathlib import Path
from urllib.parse import urlencode

from harness.process import Daemon

from ..context import Bench
from ..table import number, print_rows

MOST_PAGES = 1_000_000
PORT = 8080
TABLE_TARGET_MS = 200

# A crawl reaches only about half of the model's web.
MODEL_PAGES_PER_PAGE = 2.5

# One page in 50 is gone, one title in 20 is shared with others, and one in 100 is missing.
AS_A_SHOP = """
DELETE FROM url_filter;
UPDATE url SET url = printf('http://model.invalid/catalogue/shelf-%d/article-%d-in-stock.html',
                            id * 31 % 997, id * 7919 % 10000019);
UPDATE response SET content_type = 'text/html', size = id * 7919 % 90001,
                    duration = id * 104729 % 900001, fingerprint = id, precedence = id;
UPDATE response SET status = 404, judgement = 2, fingerprint = NULL WHERE id % 50 = 0;
DELETE FROM link_list WHERE id % 50 = 0;
INSERT INTO page_title (id, title)
SELECT id, printf('Article %d, the finest of its kind | The Heron Shop',
                  iif(id % 20 = 1, id % 1000, id * 104729 % 10000019))
FROM response WHERE status = 200 AND id % 100 != 3;
"""
PATH = "/catalogue/shelf-62/article-15838-in-stock.html"

TABLES: dict[str, tuple[str, dict[str, str]]] = {
    "pages": ("pages", {}),
    "pages, by URL": ("pages", {"sort": "url"}),
    "pages, by title, the middle": ("pages", {"sort": "-title", "offset": "middle"}),
    "pages, by status, the middle": ("pages", {"sort": "outcome", "offset": "middle"}),
    "pages, by size": ("pages", {"sort": "-size"}),
    "pages, a rare filter": ("pages", {"filter": "article-15838"}),
    "pages, a common filter, by title": ("pages", {"filter": "shop", "sort": "title"}),
    "pages, of one status": ("pages", {"outcome": "404"}),
    "findings": ("findings", {}),
    "findings, of a rule, by target": ("findings", {"rule": "broken-link", "sort": "-target"}),
    "findings, filtered": ("findings", {"filter": "shelf-1", "sort": "url"}),
}
OTHERS: dict[str, tuple[str, dict[str, str]]] = {
    "progress": ("progress", {}),
    "a page": ("page", {"url": "http://model.invalid" + PATH}),
    "a page, by its path": ("page", {"url": PATH}),
    "search": ("search", {"q": "article 15838"}),
    "search with a slip": ("search", {"q": "artcile 15838"}),
    "report": ("report", {}),
}


def make_crawl(bench: Bench, pages: int) -> Path:
    path = bench.folder / f"{pages}.db"
    size = str(round(pages * MODEL_PAGES_PER_PAGE))
    bench.measure(
        [bench.evcrawl, "simulate", "--pages", size, "--max-pages", str(pages), "--db", path]
    )
    with closing(sqlite3.connect(path)) as db:
        db.executescript(AS_A_SHOP)
        fetched, known = db.execute("SELECT count(status), count(*) FROM pages").fetchone()
    if fetched != pages:
        raise RuntimeError(f"the model gave {fetched} pages, not {pages}")
    print(f"{fetched:,} pages, {known:,} URLs", flush=True)
    return path


def fetch(path: str) -> tuple[float, bytes]:
    """The milliseconds that it took, and the body."""
    start = time.perf_counter()
    with urllib.request.urlopen(f"http://127.0.0.1:{PORT}/{path}") as response:
        body: bytes = response.read()
    return 1000 * (time.perf_counter() - start), body


def time_views(bench: Bench, pages: int) -> dict[str, float]:
    options = ["--db", str(make_crawl(bench, pages)), "--listen", f"127.0.0.1:{PORT}"]
    command = [str(bench.evcrawl), "serve", *options, "--timeout", "10m", "--max-rate", "10000"]
    server = Daemon(command, PORT, bench.folder / "serve.log")
    bench.cleanup.callback(server.stop)
    times: dict[str, float] = {}
    for name, (view, query) in (TABLES | OTHERS).items():
        path = f"{view}?{urlencode(query)}".replace("middle", str(pages // 2))
        times.setdefault(f"the first /{view}", fetch(path)[0])
        times[name] = statistics.median(fetch(path)[0] for _ in range(bench.rounds))
        if name in TABLES and not json.loads(fetch(f"api/{path}")[1])["table"]["rows"]:
            raise RuntimeError(f"{name} has no rows")
    server.stop()
    return times


def run(bench: Bench) -> None:
    most = bench.scaled(MOST_PAGES, least=10_000)
    results = {pages: time_views(bench, pages) for pages in (1000, most // 10, most)}
    rows = [["ms, at so many pages", *map(number, results)]]
    rows += [[name, *(number(each[name]) for each in results.values())] for name in results[most]]
    print_rows(rows)
    for name in [*TABLES, "the first /pages", "the first /findings"]:
        bench.at_most(f"{name}, ms", results[most][name], TABLE_TARGET_MS)
