"""One small crawl with something in every table, and every command that can meet it."""

import gzip
import json
import os
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Sequence

from harness import Evcrawl, Reply, Request, Result, Site, Views, Web, page, redirect, status, text

# Root is refused nothing until it gives up these. In a Disk's namespace, every user is root.
WITHOUT_PRIVILEGE = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"]
ROUNDS = int(os.environ.get("EVCRAWL_FAULT_ROUNDS", "2"))
WORDS = "apple birch cedar damson elder fig guava hazel ivy juniper kelp larch".split()


def serve_orchard(web: Web, pages: int = 40) -> Site:
    def tree(request: Request) -> Reply:
        number = int(re.sub(r"\D", "", request.target) or 0)
        links = [f"/{n % pages}" for n in (2 * number + 1, 2 * number + 2, 7 * number)]
        words = " ".join(WORDS[(number * n * n + n) % 12] + str(n % 5 or "") for n in range(60))
        extra = ["/moved", "/gone", "/hidden", "http://other.test/"] if number % 9 == 0 else []
        return page(*links, *extra, title=f"Tree {number}", body=words, headers={"ETag": '"1"'})

    site = web.site("site.test", tree)
    rules = f"User-agent: *\nDisallow: /hidden\nSitemap: {site.url('/map.txt')}\n"
    site.routes["/robots.txt"] = text(rules)
    site.routes["/map.txt"] = text(f"{site.url('/1')}\n{site.url('/99')}\n")
    site.routes["/moved"] = redirect("/3")
    site.routes["/gone"] = status(404)
    return site


def readers(site: Site) -> list[list[str]]:
    """The commands that need write nothing but their standard output."""
    return [
        ["status", "--json"],
        ["why", site.url("/9")],
        ["export"],
        ["export", "--format", "gexf", "--level", "host"],
        ["export", "--format", "sitemap"],
        ["export", "--table", "pages"],
        ["export", "--table", "links"],
        ["export", "--table", "broken_links"],
        ["report", "--json"],
        ["search", "--near-duplicates"],
        ["search", "apple", "--json"],
        ["analyze", "--over-time"],
    ]


def steady(command: Sequence[object], result: Result) -> object:
    """The output, less the time at which a report was made."""
    if command[0] != "report":
        return result.output
    report = json.loads(result.output)
    del report["made_ms"]
    return report


def copy_database(source: Path, target: Path) -> None:
    """With its log, as a killed writer left it."""
    for suffix in ("", "-wal", "-shm"):
        old, new = (path.with_name(path.name + suffix) for path in (source, target))
        new.unlink(missing_ok=True)
        if old.exists() and suffix != "-shm":
            shutil.copyfile(old, new)


def contents(path: Path) -> object:
    """What a file says. A database is checked, and read from a copy: reading leaves logs."""
    data = path.read_bytes()
    if path.suffix == ".html":
        return re.sub(rb'"made_ms":\d+|Made [-\dT:]+Z', b"", data)
    if not data.startswith(b"SQLite format 3"):
        return gzip.decompress(data) if path.suffix == ".gz" else data
    with TemporaryDirectory() as folder:
        copy = Views(Path(folder) / "copy.db")
        copy_database(path, copy.path)
        assert copy.column("PRAGMA integrity_check") == ["ok"]
        return copy.snapshot(), copy.query("SELECT url, pagerank FROM scores ORDER BY url")


def execute(path: Path, sql: str) -> None:
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(sql)


def last_line(result: Result) -> str:
    return result.stderr.splitlines()[-1]


def files_in(folder: Path) -> dict[str, object]:
    """What each file says, by name. A database's logs count as part of it."""
    paths = [path for path in folder.iterdir() if not path.name.endswith(("-wal", "-shm"))]
    return {path.name: contents(path) for path in paths}


def empty(folder: Path) -> None:
    for path in folder.iterdir():
        path.unlink()


# What writes a file in the folder out/, from the crawl in crawl.db and the list in edges.txt.
MAKERS = {
    "export": ["export", "--table", "links", "-o", "out/links.csv"],
    "export-gzip": ["export", "-o", "out/graph.gexf.gz"],
    "export-two-files": ["export", "-o", "out/graph.mtx"],
    "merge": ["merge", "-o", "out/all.db", "crawl.db", "crawl.db"],
    "simulate": ["simulate", "--pages", 1000, "--db", "out/model.db"],
    "import": ["analyze", "--edges", "edges.txt", "--db", "out/edges.db"],
    "report": ["report", "-o", "out/report.html"],
}

# What changes the crawl in out/crawl.db, of which crawl_orchard() fetched three quarters.
CHANGERS = {
    "analyze": ["analyze", "--db", "out/crawl.db"],
    "search": ["search", "apple", "--json", "--db", "out/crawl.db"],
    "crawl": ["crawl", "--max-pages", 1000, "--db", "out/crawl.db"],
    "recrawl": ["recrawl", "--all", "--db", "out/crawl.db"],
}


def crawl_orchard(web: Web, evcrawl: Evcrawl) -> Site:
    site = serve_orchard(web)
    evcrawl.crawl(site.url(), "--text", "--max-pages", 30, plain=True)
    evcrawl.file("edges.txt", "".join(f"{n} {n * n % 500}\n" for n in range(500)))
    return site
