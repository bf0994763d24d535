"""`merge`: the union of crawls is an ordinary crawl."""

import json
import random

import pytest

from harness import assert_spaced, hang, page, redirect, status, text


def totals(evcrawl, db):
    found = evcrawl.run("status", "--json", "--db", db).json()
    keys = "state queued fetched failed skipped statuses reasons links hosts"
    return {key: found[key] for key in keys.split()}


def tangled_sites(web, seed):
    rng = random.Random(seed)
    sites = [web.site(f"{name}.test") for name in "abc"]
    urls = [site.url(f"/{name}") for site in sites for name in ["", *"pqrstuvw"]]
    for site in sites:
        site.routes["/robots.txt"] = text("User-agent: *\nDisallow: /w")
        for name in ["", *"pqrstu"]:
            extra = f'<a rel=nofollow href="{rng.choice(urls)}">{name} of {site.host}</a>'
            links = [*rng.sample(urls, 3), site.url("/p"), "http://outside.test/"]
            site.routes[f"/{name}"] = page(*links, title=site.url(name), body=extra)
        site.routes["/u"] = redirect(rng.choice(urls))
        site.routes["/v"] = status(404)
    return sites


@pytest.mark.parametrize("seed", range(3))
def test_parts_merged_and_resumed_equal_one_crawl(web, evcrawl, seed):
    sites = tangled_sites(web, seed)
    evcrawl.crawl(*(site.url() for site in sites))
    web.requests.clear()
    for site in sites:
        evcrawl.crawl(site.url(), "--db", f"{site.host}.db")
    evcrawl.run("merge", "-o", "all.db", *(f"{site.host}.db" for site in sites))
    evcrawl.crawl("--db", "all.db")

    assert evcrawl.views("all.db").snapshot() == evcrawl.db.snapshot()
    assert totals(evcrawl, "all.db") == totals(evcrawl, "crawl.db")
    asked = [(request.host, request.target) for request in web.requests]
    assert len(asked) == len(set(asked))


def test_merging_a_crawl_with_itself_changes_nothing(web, evcrawl):
    evcrawl.crawl(*(site.url() for site in tangled_sites(web, 7)))
    before = evcrawl.db.snapshot(), totals(evcrawl, "crawl.db")
    evcrawl.run("merge", "-o", "crawl.db", "crawl.db", "crawl.db")
    assert (evcrawl.db.snapshot(), totals(evcrawl, "crawl.db")) == before


@pytest.mark.parametrize("order", [("old.db", "new.db"), ("new.db", "old.db")])
def test_the_newest_fetch_wins_and_depths_follow_its_links(web, evcrawl, order):
    site = web.site(routes={"/": page("/a", "/b", "/dropped", body="walrus"), "/a": page("/b")})
    evcrawl.crawl(site.url(), "--text", "--db", "old.db")
    site.routes["/"] = page("/a", title="New", body="narwhal")
    evcrawl.crawl(site.url(), "--text", "--db", "new.db")
    evcrawl.run("merge", "-o", "crawl.db", *order)

    assert evcrawl.db.page(site.url()).title == "New"
    assert site.relative(evcrawl.db.targets(site.url())) == ["/a"]
    depths = [evcrawl.db.page(site.url(target)).depth for target in ("/a", "/b", "/dropped")]
    assert depths == [1, 2, None]
    assert totals(evcrawl, "crawl.db")["links"] == 2
    assert json.loads(evcrawl.run("search", "narwhal", "--json").stdout)["url"] == site.url()
    assert evcrawl.run("search", "walrus", "--json", status=None).stdout == ""


def test_a_shorter_path_releases_what_was_too_deep(web, evcrawl):
    site = web.site(routes={"/": page("/a"), "/a": page("/b"), "/b": page("/c")})
    evcrawl.crawl(site.url(), "--max-depth", 1, "--db", "top.db")
    evcrawl.crawl(site.url("/b"), "--max-depth", 0, "--db", "b.db")
    result = evcrawl.run("merge", "-o", "crawl.db", "top.db", "b.db")
    assert "b.db was crawled with other limits" in result.stderr
    assert evcrawl.db.outcome(site.url("/c")) == ("queued", None)


def test_the_result_keeps_a_hosts_pace(web, evcrawl):
    site = web.site(routes={"/robots.txt": text("User-agent: *\nCrawl-delay: 0.7")})
    other = web.site("other.test", {"/": page(site.url("/late"))})
    evcrawl.crawl(other.url(), "--db", "other.db")
    evcrawl.crawl(site.url(), "--db", "site.db")
    evcrawl.run("merge", "-o", "crawl.db", "other.db", "site.db")
    evcrawl.crawl()
    assert site.asked() == ["/robots.txt", "/", "/late"]
    assert_spaced(site.requests, 0.7)


def test_a_recrawls_history_is_kept_once_and_goes_on(web, evcrawl):
    site = web.site(routes={"/": page("/a"), "/a": page(body="first")})
    evcrawl.crawl(site.url(), "--db", "one.db")
    site.routes["/a"] = page(body="second")
    evcrawl.run("recrawl", "--all", "--db", "one.db")
    evcrawl.crawl(web.site("other.test").url(), "--db", "two.db")
    evcrawl.run("merge", "-o", "crawl.db", "two.db", "one.db", "one.db")
    changes = "SELECT url, change FROM changes ORDER BY at"
    assert evcrawl.db.query(changes) == [(site.url("/a"), "modified")]

    site.routes["/a"] = status(410)
    evcrawl.run("recrawl", "--all")
    assert evcrawl.db.query(changes) == [(site.url("/a"), "modified"), (site.url("/a"), "gone")]


def test_a_simulated_crawl_merges_too(evcrawl):
    evcrawl.run("simulate", "--pages", 300, "--seed", 1)
    evcrawl.run("merge", "-o", "all.db", "crawl.db")
    for sql in "SELECT * FROM links", "SELECT url, state, reason FROM pages":
        assert sorted(evcrawl.views("all.db").query(sql)) == sorted(evcrawl.db.query(sql))


def test_a_bad_input_leaves_the_output_alone(web, evcrawl):
    evcrawl.crawl(web.site().url())
    before = evcrawl.db.path.read_bytes()
    evcrawl.file("notes.txt", "not a database")
    for name, cause in ("notes.txt", "not an evcrawl database"), ("no.db", "does not exist"):
        result = evcrawl.run("merge", "-o", "crawl.db", "crawl.db", name, status=1)
        assert name in result.stderr and cause in result.stderr
    assert evcrawl.db.path.read_bytes() == before
    assert list(evcrawl.folder.glob(".evcrawl-*")) == []


def test_a_strangers_file_is_not_replaced(web, evcrawl):
    evcrawl.crawl(web.site().url())
    notes = evcrawl.file("notes.txt", "precious")
    assert "will not replace" in evcrawl.run("merge", "-o", notes, "crawl.db", status=1).stderr
    assert notes.read_text() == "precious"
    evcrawl.run("merge", "crawl.db", status=2)


def test_a_running_crawl_can_be_read_but_not_replaced(web, evcrawl):
    site = web.site(routes={"/": page("/slow"), "/slow": hang()})
    running = evcrawl.start_crawl(site.url())
    running.wait_until(lambda: "/slow" in site.asked() and evcrawl.db.urls("state = 'fetched'"))
    evcrawl.run("merge", "-o", "all.db", "crawl.db")
    assert evcrawl.views("all.db").outcome(site.url("/slow")) == ("queued", None)
    assert "in use" in evcrawl.run("merge", "-o", "crawl.db", "all.db", status=1).stderr
