"""`analyze` on crawls: the graph options, the scores view, and life beside a crawler."""

import csv
import io
import signal
from pathlib import Path

import networkx as nx
import pytest

import graph_oracle as oracle
from harness import hang, html, page, redirect, status

SQLITE_MANUAL = Path("/usr/share/doc/sqlite3")


def exported(evcrawl, *options):
    return nx.DiGraph(
        (row["source"], row["target"])
        for row in csv.DictReader(io.StringIO(evcrawl.run("export", *options).stdout))
    )


@pytest.fixture
def site(web):
    return web.site(
        "site.test",
        {
            "/": html(
                '<nav><a href="/about">x</a></nav><a href="/old">x</a><a href="/gone">x</a>'
                '<a href="http://www.far.test/">x</a>'
            ),
            "/old": redirect("/new"),
            "/new": html('<a href="/">x</a><a href="/about" rel="nofollow">x</a>'),
            "/about": page("/about", "http://far.test/", "/new"),
            "/gone": status(404),
        },
    )


def test_the_graph_of_a_crawl(site, evcrawl):
    evcrawl.crawl(site.url())
    edges = [("/", "/about"), ("/", "/new"), ("/new", "/"), ("/about", "/new")]
    graph = nx.relabel_nodes(nx.DiGraph(edges), site.url)
    oracle.check_everything(evcrawl.run("analyze", "--json").json(), evcrawl.db, graph)


def test_each_graph_option_gives_the_graph_that_export_gives(site, evcrawl):
    evcrawl.crawl(site.url())
    for options, recorded in {
        "--nodes all": "--level page --nodes all",
        "--with-nofollow": "--level page --nodes fetched --with-nofollow",
        "--region content": "--level page --nodes fetched --region content",
        "--level host": "--level host --nodes all",
        "--level domain": "--level domain --nodes all",
    }.items():
        found = evcrawl.run("analyze", "--json", *options.split()).json()
        oracle.check_everything(found, evcrawl.db, exported(evcrawl, *options.split()))
        assert evcrawl.db.column("SELECT DISTINCT graph FROM scores") == [recorded]
        assert found["graph"] == recorded


def test_over_time_with_the_frontier(site, evcrawl):
    evcrawl.crawl(site.url())
    series = evcrawl.run("analyze", "--over-time", "--nodes", "all", "--json").json()["over_time"]
    graph = exported(evcrawl, "--nodes", "all")
    order = evcrawl.db.column("SELECT url FROM pages WHERE status = 200 ORDER BY fetched_at, id")
    assert [point["crawled"] for point in series] == [1, 2, 3]
    for point in series:
        oracle.check_shape(point, nx.DiGraph(graph.out_edges(order[: point["crawled"]])))


def test_a_real_site(nginx, evcrawl):
    evcrawl.crawl(nginx(SQLITE_MANUAL).url())
    found = evcrawl.run("analyze", "--json").json()
    graph = exported(evcrawl)
    assert len(graph) > 700
    oracle.check_everything(found, evcrawl.db, graph)


def test_more_crawling_makes_scores_stale(site, evcrawl):
    evcrawl.crawl(site.url(), "--max-pages", 1)
    assert evcrawl.db.query("SELECT * FROM scores") == []
    evcrawl.run("analyze")
    assert evcrawl.db.query("SELECT url, pagerank, stale FROM scores") == [(site.url(), 1, 0)]
    evcrawl.crawl("--max-pages", 100)
    assert evcrawl.db.column("SELECT stale FROM scores") == [1]
    evcrawl.run("analyze")
    assert evcrawl.db.column("SELECT stale FROM scores") == [0, 0, 0]


def test_beside_a_running_crawl_it_prints_and_stores_nothing(web, evcrawl):
    site = web.site("site.test", {"/": page("/a"), "/a": page("/", "/slow"), "/slow": hang()})
    evcrawl.crawl(site.url(), "--max-pages", 1)
    evcrawl.run("analyze")
    crawl = evcrawl.start_crawl("--max-pages", 100)
    crawl.wait_until(lambda: len(evcrawl.db.urls("status = 200")) == 2)

    result = evcrawl.run("analyze", "--json")
    assert [result.json()[key] for key in ("nodes", "edges", "stored")] == [2, 2, False]
    assert "not stored" in result.stderr and "stale" in result.stderr
    assert evcrawl.db.query("SELECT url, stale FROM scores") == [(site.url(), 1)]
    crawl.stop()


def test_a_kill_while_storing_leaves_the_old_scores(evcrawl):
    rows = "".join(f"http://h{n % 7}.test/{n} http://h0.test/{n // 2}\n" for n in range(3000))
    evcrawl.run("analyze", "--edges", "-", "--level", "host", input=rows)
    before = evcrawl.db.query("SELECT * FROM scores")
    under = ["strace", "-o", "/dev/null", "-e", "inject=pwrite64:signal=KILL:when=60"]
    evcrawl.run("analyze", under=under, status=-signal.SIGKILL)
    assert (evcrawl.folder / "crawl.db-wal").stat().st_size > 20_000
    assert len(before) == 7 and evcrawl.db.query("SELECT * FROM scores") == before


def test_names_cannot_drive_the_terminal(evcrawl):
    text = evcrawl.run("analyze", "--edges", "-", input="a b\u009b2J\n").stdout
    assert "2J" in text and "\u009b" not in text


@pytest.mark.parametrize(
    "options, cause",
    [
        ("--exact --sources 5", "cannot go with --sources"),
        ("--points 5", "needs --over-time"),
        ("--over-time --level host", "needs --level page"),
        ("--top -1", "--top"),
    ],
)
def test_bad_usage(evcrawl, options, cause):
    assert cause in evcrawl.run("analyze", *options.split(), status=2).stderr


def test_no_database(evcrawl):
    assert "crawl.db does not exist" in evcrawl.run("analyze", status=1).stderr
