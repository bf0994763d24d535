"""Real sites: Debian's manuals, served by nginx."""

import os
import subprocess
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from link_oracle import links_of

SQLITE = Path("/usr/share/doc/sqlite3")
PYTHON = Path("/usr/share/doc/python3.11/html")
JDK = Path("/usr/share/doc/openjdk-17-doc/api")

PAGES = "status = 200 AND content_type = 'text/html'"


def serve(nginx, root):
    return nginx(root, "charset utf-8;", log=False)


@pytest.mark.parametrize("parser", ["auto", "gumbo"])
def test_the_reference_counts_of_the_sqlite_manual(evcrawl, nginx, parser):
    version = subprocess.check_output(["dpkg-query", "-Wf${Version}", "sqlite3-doc"], text=True)
    if not version.startswith("3.40.1-"):
        pytest.skip(f"the counts are those of sqlite3-doc 3.40.1, not {version}")
    home = serve(nginx, SQLITE).url()
    evcrawl.crawl(home, "--parser", parser)
    db = evcrawl.db

    depths = db.query(f"SELECT depth, count(*) FROM pages WHERE {PAGES} GROUP BY 1")
    assert depths == [(0, 1), (1, 40), (2, 542), (3, 173), (4, 2)]
    links = db.query(
        "SELECT source, target FROM links WHERE kind = 'a' AND target LIKE ?", home + "%"
    )
    assert len(links) == 47_038
    assert len({(source, target) for source, target in links if source != target}) == 16_069
    broken = db.urls("status = 404")
    assert len(broken) == 426
    assert len(broken & set(db.targets(home + "requirements.html"))) == 424


def body_of(root, url):
    path = root / unquote(urlsplit(url).path).lstrip("/")
    return (path / "index.html" if path.is_dir() else path).read_bytes()


@pytest.mark.parametrize(
    "root, least_pages, one_in",
    [(SQLITE, 700, 5), (PYTHON, 500, 1), (JDK, 10_000, 40)],
    ids=["sqlite", "python", "jdk"],
)
def test_links_are_those_of_html5lib_and_node(evcrawl, nginx, root, least_pages, one_in):
    """html5lib is slow, so it reads one page in `one_in`. The two parsers are compared on all."""
    home = serve(nginx, root).url()
    for parser in ("auto", "gumbo"):
        options = ["--parser", parser, "--db", f"{parser}.db", "--host-connections", 4]
        evcrawl.crawl(home, *options, plain=root == JDK, timeout=400)
    db, by_gumbo = evcrawl.views("auto.db"), evcrawl.views("gumbo.db")
    assert db.snapshot() == by_gumbo.snapshot()
    assert db.urls("url LIKE ? AND (state != 'fetched' OR reason NOTNULL)", home + "%") <= db.urls(
        "reason = 'nofollow'"
    )

    urls = sorted(db.urls(PAGES))
    assert len(urls) >= least_pages
    sample = urls if os.environ.get("EVCRAWL_TEST_FULL") else urls[::one_in]
    for url, expected in links_of({url: body_of(root, url) for url in sample}).items():
        assert [(link.kind, link.target) for link in db.links(url)] == expected, url
