"""The index keeps up with the database, whoever writes it, and stays harmless to other tools."""

import itertools
import os
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest
from search_sites import as_if_crawling, crawl_site, found, hits

from harness import hang, page, status

ORCHARD = {"title": "Orchard", "body": "apple 検索"}
PAGES = {"/a": page(**ORCHARD), "/b": "apple pie"}
# Root would write to any file.
UNPRIVILEGED = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []


def tables(evcrawl):
    return set(evcrawl.db.column("SELECT name FROM sqlite_schema"))


def test_a_crawl_indexes_nothing_but_its_text(web, evcrawl):
    site = crawl_site(web, evcrawl, PAGES, text=False)
    assert not tables(evcrawl) & {"search_text", "search_name"}
    assert found(evcrawl, "orchard") == ["/a"]
    assert "search_name" in tables(evcrawl)

    evcrawl.crawl(site.url(), "--fresh", "--text")
    assert evcrawl.db.value("SELECT count(*) FROM search_entry") == 3
    assert found(evcrawl, "検索") == ["/a"]
    indexed = evcrawl.db.path.read_bytes()
    assert found(evcrawl, "pie") == ["/b"]
    assert evcrawl.db.path.read_bytes() == indexed


@pytest.mark.parametrize("options, query", [([], "orchard"), (["--text"], "apple 検索")])
def test_pages_are_found_while_the_crawl_runs(web, evcrawl, options, query):
    site = web.site("site.test", {"/": page("/a"), "/a": page("/slow", **ORCHARD), "/slow": hang()})
    crawl = evcrawl.start_crawl(site.url(), *options)
    crawl.wait_until(lambda: "/slow" in site.asked())
    crawl.wait_until(lambda: evcrawl.db.urls("title = 'Orchard'"))
    during = hits(evcrawl, query)
    assert [hit["url"] for hit in during] == [site.url("/a")]
    assert "search_name" not in tables(evcrawl) and not list(evcrawl.folder.glob("*-index"))
    crawl.kill()
    assert hits(evcrawl, query) == during


def test_a_crawl_spares_a_database_of_a_similar_name(web, evcrawl):
    site = web.site("site.test", {"/": page(title="Orchard")})
    evcrawl.crawl(site.url(), "--db", "shop-search")
    evcrawl.crawl(site.url(), "--db", "shop")
    assert site.url() in evcrawl.run("search", "--db", "shop-search", "orchard").stdout


def test_beside_a_large_crawl_searches_share_an_index_for_its_life(web, evcrawl):
    def change(name, sql):
        with closing(sqlite3.connect(evcrawl.folder / name)) as db:
            db.executescript(sql)

    def add_title(word):
        change(
            "crawl.db",
            f"REPLACE INTO page_title (id, title) VALUES (1, '{word}');"
            "REPLACE INTO meta VALUES ('revision', abs(random() / 2))",
        )

    def set_age(seconds):
        made_at = int((time.time() - seconds) * 1e6)
        change("crawl.db.evcrawl-index", f"UPDATE search_summary SET made_at = {made_at}")

    evcrawl.run("simulate", "--pages", 2000, "--seed", 1)
    spare = evcrawl.folder / "crawl.db.evcrawl-index"
    evcrawl.db.path.chmod(0o600)
    add_title("apple")
    with as_if_crawling(evcrawl):
        first = hits(evcrawl, "apple")
        made = spare.stat()
        assert len(first) == 1 and made.st_mode & 0o777 == 0o600
        assert hits(evcrawl, "apple") == first and spare.stat().st_ino == made.st_ino

        # At a second for each 1,000 pages, these make a life of 100 seconds, and then of 300.
        for pages, life, word in [(100_000, 100, "pear"), (900_000, 300, "plum")]:
            add_title(word)
            change("crawl.db.evcrawl-index", f"UPDATE search_summary SET pages = {pages}")
            set_age(life - 30)
            lagging = evcrawl.run("search", word)
            assert lagging.stdout == "" and "not in the index yet" in lagging.stderr
            set_age(life + 1)
            fresh = evcrawl.run("search", word)
            assert word in fresh.stdout and "not in the index yet" not in fresh.stderr

        spare.write_bytes(spare.read_bytes()[:5000])
        assert len(hits(evcrawl, "plum")) == 1
    assert len(hits(evcrawl, "plum")) == 1 and not spare.exists()

    spare.touch()
    evcrawl.crawl(web.site().url(), "--fresh")
    assert not spare.exists()


def test_a_read_only_file_gives_the_same_results(web, evcrawl):
    # The copy is shown, and so indexed, only because the page that came first is then removed.
    site = crawl_site(web, evcrawl, {**PAGES, "/copy-of-b": PAGES["/b"]})
    with closing(sqlite3.connect(evcrawl.db.path)) as db, db:
        db.execute("DELETE FROM response WHERE id = ?", [evcrawl.db.page(site.url("/b")).id])
    before = evcrawl.db.path.read_bytes()
    evcrawl.db.path.chmod(0o444)
    temporary = hits(evcrawl, "apple", under=UNPRIVILEGED)
    assert {hit["url"] for hit in temporary} == site.urls("/a", "/copy-of-b")
    assert evcrawl.db.path.read_bytes() == before
    evcrawl.db.path.chmod(0o644)
    assert hits(evcrawl, "apple") == temporary
    assert "search_name" in tables(evcrawl)


def test_text_that_another_program_replaced_is_never_stale(web, evcrawl):
    site = crawl_site(web, evcrawl, PAGES)
    changed = evcrawl.db.page(site.url("/b")).id
    with closing(sqlite3.connect(evcrawl.db.path)) as db, db:
        db.execute("DELETE FROM page_text WHERE id = ?", [changed])
        db.execute("INSERT INTO page_text VALUES (?, 'plum pie')", [changed])
    evcrawl.db.path.chmod(0o444)
    for is_stored in (False, True):
        assert found(evcrawl, "apple", under=UNPRIVILEGED) == ["/a"]
        assert found(evcrawl, "plum pie", under=UNPRIVILEGED) == ["/b"]
        evcrawl.db.path.chmod(0o644)
        assert ("search_name" in tables(evcrawl)) == is_stored


def test_a_resumed_crawl_brings_its_pages_and_anchors(web, evcrawl):
    pages = {"/a": page("/c", title="First"), "/c": '<a href="/a">quince</a>'}
    site = web.site("site.test", {"/": page("/a"), "/a": pages["/a"], "/c": page(body=pages["/c"])})
    evcrawl.crawl(site.url(), "--text", "--max-depth", 1)
    assert found(evcrawl, "quince") == []
    evcrawl.crawl("--max-depth", 2)
    assert sorted(found(evcrawl, "quince")) == ["/a", "/c"]


@pytest.mark.parametrize("text", [False, True])
def test_after_a_recrawl_results_are_those_of_a_new_crawl(web, evcrawl, text):
    before = {
        path: page(title=f"apple {path}", body=f"apple 検索 {path}")
        for path in ("/w", "/x", "/y", "/z")
    }
    site = crawl_site(web, evcrawl, before, text=text)
    assert len(found(evcrawl, "apple")) == 4
    changes = [
        {"/x": page(title="plum", body="plum 索引")},
        {
            "/y": status(404),
            "/z": page(title="apple", head='<meta name="robots" content="noindex">'),
        },
        {"/x": before["/x"], "/z": before["/z"]},
    ]
    for change, apples in zip(changes, (3, 1, 3)):
        site.routes.update(change)
        evcrawl.run("recrawl", "--all")
        evcrawl.crawl(site.url(), "--db", "new.db", "--fresh", *(["--text"] if text else []))
        assert len(found(evcrawl, "apple")) == apples
        for query in ("apple", "plum", "索"):
            kept, new = (hits(evcrawl, query, "--db", name) for name in ("crawl.db", "new.db"))
            assert [{**hit, "fetched_at": 0} for hit in kept] == [
                {**hit, "fetched_at": 0} for hit in new
            ]


def test_a_merged_database_is_searchable(web, evcrawl):
    one = web.site("one.test", {"/": page(body="apple 検索")})
    two = web.site("two.test", {"/": page(body=f'apple <a href="{one.url()}">quince</a>')})
    evcrawl.crawl(one.url(), "--text", "--db", "one.db")
    evcrawl.crawl(two.url(), "--text", "--db", "two.db")
    assert hits(evcrawl, "検索 quince", "--db", "one.db") == []
    evcrawl.run("merge", "-o", "crawl.db", "one.db", "two.db")
    assert [hit["url"] for hit in hits(evcrawl, "検索 quince")] == [one.url()]
    assert len(hits(evcrawl, "apple")) == 2


def test_a_simulated_crawl_is_searchable(evcrawl):
    evcrawl.run("simulate", "--pages", 300, "--seed", 1)
    url = min(evcrawl.db.urls("status = 200"))
    assert url in [hit["url"] for hit in hits(evcrawl, url.split("//")[-1])]


def test_a_stock_shell_checks_copies_and_dumps_an_indexed_file(web, evcrawl):
    def shell(name, *commands, **run):
        argv = ["sqlite3", "-bail", name, *commands]
        return subprocess.check_output(argv, cwd=evcrawl.folder, stderr=subprocess.STDOUT, **run)

    crawl_site(web, evcrawl, PAGES)
    expected = hits(evcrawl, "検索")
    assert shell("crawl.db", "PRAGMA integrity_check", "VACUUM", ".backup copy.db") == b"ok\n"
    assert hits(evcrawl, "検索", "--db", "copy.db") == expected != []
    assert shell("restored.db", input=shell("crawl.db", ".dump")) == b""
    assert shell("restored.db", "PRAGMA integrity_check") == b"ok\n"
    assert evcrawl.views("restored.db").snapshot() == evcrawl.db.snapshot()


def test_words_made_to_collide_in_fts5_do_not_stall_a_crawl(web, evcrawl):
    """FTS5 hashes a word from its end, by h = h << 3 ^ h ^ byte, to which "jb" and "cc" are the
    same. In one bucket, these words would take twice the limit."""
    words = ["".join(pairs) for pairs in itertools.product(["jb", "cc"], repeat=16)][:60_000]
    site = web.site("site.test", {"/": page(body=" ".join(words))})
    evcrawl.crawl(site.url(), "--text", under=["prlimit", "--cpu=2"], plain=True)
    assert found(evcrawl, words[-1]) == ["/"]


def test_text_beyond_the_limit_is_reported(web, evcrawl):
    crawl_site(web, evcrawl, {"/a": " ".join(["apple", "x" * ((2 << 20) - 11), "pear", "plum"])})
    assert (found(evcrawl, "apple pear"), found(evcrawl, "plum")) == (["/a"], [])
    assert "searched in their first 2 MiB: 1." in evcrawl.run("search", "plum").stderr
