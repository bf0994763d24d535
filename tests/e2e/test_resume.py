"""A crawl can be stopped at any moment, in any way, and taken up again."""

import random
import signal
import time

import pytest
from hard_sites import words

from harness import in_turn, page, redirect, reset, status, text


def tangled_site(web, size, host="site.test"):
    """Random links, redirects, gaps and closed paths; every tenth page is only in the sitemap."""
    rng = random.Random(size)
    linked = [f"/p/{n}" for n in range(size) if n % 10 != 9]
    site = web.site(host, {"/": page(*linked[:5])})
    for n in range(size):
        links = [*rng.sample(linked, 4), f"/no/{n % 7}", f"http://other{n % 3}.test/"]
        real = page(*links, title=f"Page {n}", body=words(n))
        odd = {3: redirect(rng.choice(linked)), 11: status(404), 12: page(body="A copy.")}
        site.routes[f"/p/{n}"] = odd.get(n % 17, real)
    site.routes["/map"] = text("\n".join(site.url(f"/p/{n}") for n in range(size)))
    site.routes["/robots.txt"] = text(f"User-agent: *\nDisallow: /no/\nSitemap: {site.url('/map')}")
    return site


def unbroken(evcrawl, *sites, options=()):
    evcrawl.crawl(*(site.url() for site in sites), *options, "--db", "unbroken.db")
    for site in sites:
        site.requests.clear()
    return evcrawl.views("unbroken.db").snapshot()


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT, signal.SIGTERM], ids=str)
def test_stopping_while_a_slow_page_is_in_flight(web, evcrawl, number):
    site = tangled_site(web, 200)
    site.routes["/p/150"] = page("/slow")
    site.routes["/slow"] = in_turn(page("/child"), page("/child", delay=600), page("/child"))
    expected = unbroken(evcrawl, site)

    crawl = evcrawl.start_crawl(site.url(), "--timeout", "1h")
    crawl.wait_until(lambda: "/slow" in site.asked())
    if number == signal.SIGKILL:
        answered = site.urls(*site.pages_asked()) - site.urls("/slow", "/map")
        crawl.wait_until(lambda: answered <= evcrawl.db.urls("state = 'fetched'"), "a commit")
        crawl.kill()
    else:
        assert "evcrawl crawl" in crawl.stop(number).stderr

    evcrawl.crawl(site.url())
    assert evcrawl.db.snapshot() == expected
    assert evcrawl.db.outcome(site.url("/child")) == ("fetched", 200)
    asked = site.pages_asked()
    assert {target for target in asked if asked.count(target) > 1} == {"/slow"}
    assert evcrawl.run("export").output == evcrawl.run("export", "--db", "unbroken.db").output


@pytest.mark.parametrize("seed", range(2))
def test_many_kills_at_random_moments(web, evcrawl, seed):
    sites = [tangled_site(web, 400 + n, f"h{n}.test") for n in range(3)]
    expected = unbroken(evcrawl, *sites)
    seeds = [site.url() for site in sites]
    rng = random.Random(seed)
    for _ in range(15):
        crawl = evcrawl.start_crawl(*seeds, "--delay", "25ms", "--host-connections", 2)
        # Early kills hit the creation and opening of the file; later ones, commits.
        time.sleep(rng.choice([0.05, 0.3, 2.5]) * rng.random())
        assert crawl.kill().status in (0, -signal.SIGKILL)
    evcrawl.crawl(*seeds)
    assert evcrawl.db.value("PRAGMA integrity_check") == "ok"
    assert evcrawl.db.snapshot() == expected


@pytest.mark.parametrize("kibibytes", [4, 200, 500])
def test_a_full_disk_stops_the_crawl_and_loses_nothing(web, evcrawl, kibibytes):
    site = tangled_site(web, 2000)
    expected = unbroken(evcrawl, site)
    full = evcrawl.crawl(site.url(), under=["prlimit", f"--fsize={kibibytes << 10}"], status=1)
    assert "crawl.db" in full.stderr
    evcrawl.crawl(site.url())
    assert evcrawl.db.value("PRAGMA integrity_check") == "ok"
    assert evcrawl.db.snapshot() == expected


def test_a_finished_crawl_asks_for_nothing_and_names_recrawl(web, evcrawl):
    site = web.site("site.test", {"/": page("/a")})
    evcrawl.crawl(site.url())
    for seeds in ([], [site.url()]):
        assert "recrawl" in evcrawl.crawl(*seeds).stderr
    assert site.asked() == ["/robots.txt", "/", "/a"]


def test_settings_are_stored_and_replaced_when_given_again(web, evcrawl):
    site = web.site("site.test", {"/": page("/1", "/2", "/skip")})
    evcrawl.crawl(site.url(), "--max-pages", 1, "--user-agent", "First", "--exclude", "skip")
    evcrawl.crawl("--max-pages", 2)
    evcrawl.crawl("--max-pages", 9, "--user-agent", "Second")
    agents = {request.target: request.headers["user-agent"] for request in site.requests}
    assert agents == {"/robots.txt": "First", "/": "First", "/1": "First", "/2": "Second"}


def test_other_seeds_are_refused_unless_added(web, evcrawl):
    second = web.site("second.test")
    first = web.site("first.test", {"/": page(second.url("/linked"))})
    evcrawl.crawl(first.url())
    before = evcrawl.db.snapshot()
    refusal = evcrawl.crawl(second.url(), status=2).stderr
    assert all(option in refusal for option in ("--db", "--add", "--fresh"))
    assert evcrawl.db.snapshot() == before and second.asked() == []

    evcrawl.crawl(second.url(), "--add")
    assert (first.pages_asked(), sorted(second.pages_asked())) == (["/"], ["/", "/linked"])


def test_an_added_seed_shortens_depths(web, evcrawl):
    site = web.site("site.test", {"/": page("/1"), "/1": page("/2"), "/2": page("/3")})
    evcrawl.crawl(site.url())
    evcrawl.crawl(site.url("/2"), "--add")
    assert [evcrawl.db.page(site.url(target)).depth for target in ("/1", "/2", "/3")] == [1, 0, 1]


def test_fresh_starts_over(web, evcrawl):
    site = web.site("site.test", {"/": in_turn(page("/old"), page("/new"))})
    evcrawl.crawl(site.url(), "--exclude", "new")
    evcrawl.crawl(site.url(), "--fresh")
    assert evcrawl.db.urls() == evcrawl.db.urls("status = 200") == site.urls("/", "/new")


def test_a_mistyped_fresh_crawl_keeps_the_old_one(web, evcrawl):
    site = web.site("site.test")
    evcrawl.crawl(site.url())
    for mistake in (["--max-pages", "many"], ["-i", "absent.txt"], ["--exclude", "("]):
        evcrawl.crawl(site.url("/other"), "--fresh", *mistake, status=2)
        assert evcrawl.db.urls() == site.urls("/")


def test_retry_failed_queues_failures_again(web, evcrawl):
    site = web.site("site.test", {"/": page("/flaky", "/ok"), "/flaky": reset()})
    evcrawl.crawl(site.url())
    site.routes["/flaky"] = page("/behind")
    site.requests.clear()
    evcrawl.crawl()
    assert evcrawl.db.outcome(site.url("/flaky")) == ("failed", "reset")
    evcrawl.crawl("--retry-failed")
    assert site.pages_asked() == ["/flaky", "/behind"]
    assert evcrawl.db.urls("status = 200") == site.urls("/", "/ok", "/flaky", "/behind")


@pytest.mark.parametrize(
    "option, low, high",
    [
        ("--max-pages", 20, 9999),
        ("--max-pages-per-host", 20, 9999),
        ("--max-depth", 1, 99),
        ("--exclude", "/p/1", "/nothing"),
    ],
)
def test_a_raised_limit_releases_what_it_held_back(web, evcrawl, option, low, high):
    site = tangled_site(web, 100)
    expected = unbroken(evcrawl, site, options=[option, high])
    evcrawl.crawl(site.url(), option, low)
    assert evcrawl.db.snapshot() != expected
    evcrawl.crawl(option, high)
    assert evcrawl.db.snapshot() == expected
    assert len(site.pages_asked()) == len(set(site.pages_asked()))


def test_a_fresh_crawl_from_an_empty_pipe_keeps_the_old_one(web, evcrawl):
    site = web.site("site.test", {"/": page("/a")})
    evcrawl.crawl(site.url())
    evcrawl.crawl("--fresh", "-i", "-", input="", status=2)
    assert evcrawl.db.urls() == site.urls("/", "/a")
