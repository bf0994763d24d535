"""Databases of format 1, written by the release itself, open whole and resume."""

import re
import shutil
import sqlite3
from contextlib import closing

import pytest

from harness import Evcrawl, hang, page, redirect, released, status, text
from harness.warc import by_url, read_warc

# What each public view of format 1 must still say. Later formats may add columns.
VIEWS = (
    "pages links hosts host_links sitemaps changes scores broken_links redirect_chains orphans"
    " title_faults canonical_faults sitemap_faults"
).split()


@pytest.fixture
def old(tmp_path, dns):
    if not released.is_in_history(1):
        pytest.skip("the project's history is absent")
    with closing(Evcrawl(tmp_path, dns.server, released.released_program(1))) as program:
        yield program


@pytest.fixture
def site(web):
    routes = {
        f"/bird/{n}": page(f"/bird/{n % 12 + 1}", title=f"Bird {n}", body=f"heron {'a' * n}")
        for n in range(1, 13)
    }
    site = web.site("site.test", routes)
    site.routes.update(
        {
            "/": page("/bird/1", "/old", "/gone", "/tagged", "http://else.test/", title="Home"),
            "/old": redirect("/bird/5", 301),
            "/gone": status(404),
            "/tagged": page(title="Tagged", body="wagtail", headers={"ETag": '"1"'}),
            "/orphan": page(title="Orphan"),
            "/robots.txt": text(f"Sitemap: {site.url('/map.txt')}"),
            "/map.txt": text(f"{site.url('/orphan')}\n{site.url('/bird/2')}"),
        }
    )
    return site


def execute(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def columns_of(db):
    return {view: db.column("SELECT name FROM pragma_table_info(?)", view) for view in VIEWS}


def contents(db, columns):
    return {
        view: sorted(db.query(f"SELECT {', '.join(names)} FROM {view}"), key=repr)
        for view, names in columns.items()
    }


def schema_of(db):
    """Without comments and spacing."""
    rows = db.query("SELECT name, sql FROM sqlite_schema WHERE sql IS NOT NULL")
    return {name: re.sub(r'--.*|/\*.*?\*/|[\s"]', "", sql) for name, sql in rows}


def test_an_old_crawl_does_not_pass_on_links_that_it_never_kept(old, evcrawl, web):
    def state():
        (check,) = evcrawl.run("audit", "--json", "--only", "malformed-link").json()["checks"]
        return check["state"]

    url = web.site("site.test", {"/": page("http://")}).url()
    old.crawl(url)
    assert state() == "partial"
    evcrawl.crawl(url, "--fresh")
    assert state() == "failed"
    assert evcrawl.db.column("SELECT why FROM checks WHERE rule = 'malformed-link'") == [None]


def test_an_upgraded_file_has_the_same_rows_and_the_schema_of_a_new_one(old, evcrawl, site):
    old.crawl("--text", site.url())
    site.routes["/bird/3"] = page("/bird/4", title="Bird three")
    old.run("recrawl", "--all")
    old.run("analyze")
    columns = columns_of(old.db)
    before = contents(old.db, columns)
    assert before["changes"] and before["scores"] and before["broken_links"] and before["orphans"]

    site.requests.clear()
    evcrawl.run("crawl")
    assert site.requests == []
    assert evcrawl.db.value("PRAGMA user_version") == 2
    assert evcrawl.db.value("PRAGMA integrity_check") == "ok"
    assert contents(evcrawl.db, columns) == before
    evcrawl.crawl("--text", "--db", "new.db", site.url())
    assert schema_of(evcrawl.db) == schema_of(evcrawl.views("new.db"))
    assert "newer evcrawl" in old.run("status", status=1).stderr


def test_readers_leave_an_old_file_untouched(old, evcrawl, site):
    old.crawl("--text", site.url())
    exported = old.run("export").stdout
    before = old.db.path.read_bytes()
    assert evcrawl.run("export").stdout == exported
    assert evcrawl.run("status", "--json").json()["fetched"] == 17
    assert site.url("/bird/1") in evcrawl.run("why", site.url("/bird/2")).stdout
    assert "/gone" in evcrawl.run("report").stdout
    evcrawl.run("merge", "-o", "all.db", "crawl.db")
    assert evcrawl.views("all.db").snapshot() == old.db.snapshot()
    assert old.db.path.read_bytes() == before


@pytest.mark.parametrize("indexed", [False, True])
def test_old_texts_and_an_old_index_are_searched(old, evcrawl, site, indexed):
    old.crawl("--text", site.url())
    if indexed:
        old.run("search", "wagtail")
    assert site.url("/tagged") in evcrawl.run("search", "wagtail").stdout
    site.routes["/tagged"] = page(title="Tagged", body="dipper")
    evcrawl.run("recrawl", "--all")
    assert site.url("/tagged") in evcrawl.run("search", "dipper").stdout
    assert site.url("/tagged") not in evcrawl.run("search", "wagtail", status=None).stdout


def test_a_killed_crawl_resumes_with_its_archive(old, evcrawl, site):
    real = site.routes["/bird/9"]
    site.routes["/bird/9"] = hang()
    running = old.start_crawl("--warc", "site.warc.gz", site.url())
    running.wait_until(lambda: "/bird/9" in site.asked())
    running.wait_until(lambda: site.url("/bird/8") in old.db.urls("state = 'fetched'"))
    running.kill()
    done = old.db.urls("state = 'fetched'")

    site.routes["/bird/9"] = real
    site.requests.clear()
    evcrawl.run("crawl")
    assert not done & site.urls(*site.asked())
    archived = by_url(read_warc(*sorted(evcrawl.folder.glob("site*.warc.gz"))))
    assert evcrawl.db.urls("state = 'fetched'") <= set(archived)
    evcrawl.crawl("--db", "new.db", site.url())
    assert evcrawl.db.snapshot() == evcrawl.views("new.db").snapshot()


def test_the_plan_of_revisits_and_the_validators_survive(old, evcrawl, site):
    old.crawl(site.url())
    old.run("recrawl", "--all")
    plan = "SELECT id, due, visits, history FROM revisit ORDER BY id"
    before = old.db.query(plan)
    assert len(before) >= 17

    evcrawl.run("crawl")
    assert evcrawl.db.query(plan) == before
    site.requests.clear()
    evcrawl.run("recrawl")
    assert site.pages_asked() == []
    site.routes["/bird/3"] = page("/bird/4", title="Bird three")
    evcrawl.run("recrawl", "--all")
    (tagged,) = (request for request in site.requests if request.target == "/tagged")
    assert tagged.headers["if-none-match"] == '"1"'
    assert evcrawl.db.query("SELECT url, change FROM changes") == [
        (site.url("/bird/3"), "modified")
    ]


def test_what_a_user_added_is_kept(old, evcrawl, site):
    old.crawl(site.url())
    execute(
        old.db.path,
        "CREATE TABLE my_notes AS SELECT url, 'seen' AS note FROM pages;"
        "CREATE VIEW my_view AS SELECT title, note FROM pages JOIN my_notes USING (url);",
    )
    before = old.db.query("SELECT * FROM my_view ORDER BY 1")
    evcrawl.run("crawl")
    assert evcrawl.db.query("SELECT * FROM my_view ORDER BY 1") == before


def test_an_upgrade_that_fails_leaves_the_old_format_whole(old, evcrawl, site):
    old.crawl(site.url())
    execute(old.db.path, "CREATE TABLE response_by_redirect (mine)")
    shutil.copy(old.db.path, old.folder / "before.db")
    assert "of your own named response_by_redirect" in evcrawl.run("crawl", status=1).stderr
    assert schema_of(old.db) == schema_of(old.views("before.db"))
    assert old.run("status", "--json").json()["fetched"] == 17
