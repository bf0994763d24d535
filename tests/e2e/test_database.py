"""The database as a file: who may open it, and what a stock sqlite3 sees."""

import sqlite3
import subprocess
from contextlib import closing

import pytest
from fault_rig import execute

from harness import hang, page

COLUMNS = {
    "pages": "id, url, host, state, reason, status, depth, content_type, size, title, fetched_at,"
    " noindex, in_sitemap, duplicate_of",
    "links": "source, target, ordinal, kind, anchor, rel, nofollow, region",
    "hosts": "host, address, pages, queued, robots, reason",
    "host_links": "source, target, links, linking_pages",
}


def shell(evcrawl, *sql):
    command = ["sqlite3", "-init", "/dev/null", evcrawl.db.path, *sql]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.fixture
def running(web, evcrawl):
    """A crawl that has saved its first page and is waiting for the second."""
    site = web.site("site.test", {"/": page("/stuck", "http://other.test/"), "/stuck": hang()})
    crawl = evcrawl.start_crawl(site.url(), "--timeout", "1h")
    crawl.wait_until(lambda: "/stuck" in site.asked() and evcrawl.db.urls("status = 200"))
    return crawl


def test_a_stock_shell_reads_the_views_during_a_crawl(web, evcrawl, running):
    for view, columns in COLUMNS.items():
        assert shell(evcrawl, f"SELECT {columns} FROM {view}")
    found = shell(evcrawl, "select source, anchor from links where target = 'http://other.test/'")
    assert found == f"http://site.test:{web.port}/|link\n"
    assert evcrawl.run("export", "--table", "links").stdout.count("\n") == 3
    running.stop()


@pytest.mark.parametrize("options", [[], ["--fresh"]], ids=["resume", "fresh"])
@pytest.mark.parametrize("name", ["crawl.db", "alias.db"])
def test_a_second_writer_is_refused_by_name(web, evcrawl, running, name, options):
    (evcrawl.folder / "alias.db").symlink_to("crawl.db")
    seed = f"http://site.test:{web.port}/"
    assert name in evcrawl.crawl(seed, "--db", name, *options, status=1).stderr
    running.stop()
    assert evcrawl.db.outcome(seed) == ("fetched", 200)


def test_a_long_reader_does_not_stop_a_crawl(web, evcrawl):
    site = web.site("site.test", {"/": page(*(f"/{n}" for n in range(30)))})
    crawl = evcrawl.start_crawl(site.url(), "--delay", "100ms")
    crawl.wait_until(site.pages_asked)
    with closing(sqlite3.connect(evcrawl.db.path)) as reader:
        reader.executescript("BEGIN; SELECT count(*) FROM pages;")
        crawl.wait()
    assert len(evcrawl.db.urls("status = 200")) == 31


def make_text(evcrawl, _site):
    evcrawl.file("crawl.db", "Notes that somebody needs.\n" * 100)


def make_foreign(evcrawl, _site):
    execute(evcrawl.db.path, "CREATE TABLE pages (url); INSERT INTO pages VALUES ('mine')")


def make_newer(evcrawl, site):
    evcrawl.crawl(site.url())
    execute(evcrawl.db.path, "PRAGMA user_version = 9999")


def make_newer_in_its_log(evcrawl, site):
    """As a newer evcrawl leaves it when killed just after its migration."""
    evcrawl.crawl(site.url())
    keep_log = ".dbconfig no_ckpt_on_close on"
    shell(evcrawl, keep_log, "PRAGMA user_version = 9999")


@pytest.mark.parametrize("make", [make_text, make_foreign, make_newer, make_newer_in_its_log])
def test_a_file_that_is_not_ours_is_refused_untouched(web, evcrawl, make):
    site = web.site("site.test")
    make(evcrawl, site)
    before = evcrawl.db.path.read_bytes()
    commands = [["crawl", site.url()], ["status"], ["why", site.url()]]
    if make in (make_text, make_foreign):
        commands.append(["crawl", site.url(), "--fresh"])
    for command in commands:
        result = evcrawl.run(*command, status=None)
        assert result.status in (1, 2) and "crawl.db" in result.stderr
        assert evcrawl.db.path.read_bytes() == before


def test_a_database_that_cannot_be_made_is_named(web, evcrawl):
    site = web.site("site.test")
    assert "absent/x.db" in evcrawl.crawl(site.url(), "--db", "absent/x.db", status=1).stderr
    assert site.asked() == []


@pytest.mark.parametrize("command", [["status"], ["why", "http://site.test/"], ["crawl"]], ids=str)
def test_without_a_database_nothing_is_made(evcrawl, command):
    result = evcrawl.run(*command, status=None)
    assert result.status in (1, 2) and result.stderr
    assert list(evcrawl.folder.iterdir()) == []


def test_a_finished_crawl_is_one_file(web, evcrawl):
    site = web.site("site.test")
    evcrawl.crawl(site.url(), "--db", "my crawl?.db")
    copy = evcrawl.file("copy.db", (evcrawl.folder / "my crawl?.db").read_bytes())
    assert evcrawl.views(copy).urls("status = 200") == site.urls("/")


def test_hosts_and_the_links_between_them(web, evcrawl):
    b = web.site("b.test", address="127.0.0.2")
    a = web.site("a.test", {"/": page(b.url(), b.url("/x"), "/2"), "/2": page(b.url(), "/")})
    b.routes["/"] = page("http://c.test/")
    evcrawl.crawl(a.url(), b.url())
    assert evcrawl.db.query("SELECT host, address, pages, queued FROM hosts ORDER BY 1") == [
        ("a.test", "127.0.0.1", 2, 0),
        ("b.test", "127.0.0.2", 2, 0),
        ("c.test", None, 0, 0),
    ]
    assert evcrawl.db.query(f"SELECT {COLUMNS['host_links']} FROM host_links ORDER BY 1") == [
        ("a.test", "b.test", 3, 2),
        ("b.test", "c.test", 1, 1),
    ]
