"""What the program says: usage errors, progress, the summary, `status` and `why`."""

import os
import pty
import re

import pytest

from harness import hang, page, redirect, status, text

SEED = "http://site.test/"


@pytest.mark.parametrize(
    "args, culprit",
    [
        ([SEED, "--dealy", "1"], "--dealy"),
        ([SEED, "--delay"], "--delay"),
        ([SEED, "--delay", "fast"], "--delay"),
        ([SEED, "--delay", "-1"], "--delay"),
        ([SEED, "--timeout", "0"], "--timeout"),
        ([SEED, "--max-pages", "99999999999999999999"], "--max-pages"),
        ([SEED, "--max-size", "8Q"], "--max-size"),
        ([SEED, "--connections", "0"], "--connections"),
        ([SEED, "--scope", "world"], "--scope"),
        ([SEED, "--check", "everything"], "--check"),
        ([SEED, "--include", "(unclosed"], "--include"),
        ([SEED, "--dns-server", "nonsense"], "nonsense"),
        ([SEED, "--user-agent", "two\nlines"], "--user-agent"),
        ([SEED, "--cacert", "absent.pem"], "absent.pem"),
        ([SEED, "--cookies", "absent.txt"], "absent.txt"),
        ([SEED, "--sitemap", "http://[/"], "--sitemap"),
        (["-i", "absent.txt"], "absent.txt"),
        ([SEED, "http://bad host/"], "bad host"),
        (["ftp://site.test/"], "ftp://site.test/"),
        (["http://site.test:99999/"], "99999"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_mistake_gets_one_line_that_names_it_before_anything_is_done(dns, evcrawl, args, culprit):
    result = evcrawl.run("crawl", *args, status=2)
    (line,) = result.stderr.splitlines()
    assert culprit in line
    assert (result.stdout, list(evcrawl.folder.iterdir()), dns.queries) == ("", [], [])


@pytest.mark.parametrize("command", ["crawl", "status", "why", "export"])
def test_help(evcrawl, command):
    assert command in evcrawl.run("--help").stdout
    assert "--db" in evcrawl.run(command, "--help").stdout


@pytest.fixture
def site(web):
    """Seven pages are fetched, and one is left out for each of four reasons."""
    home = page("/long", "/old", "/gone", "/no/x", "/skip", "http://other.test/")
    return web.site(
        "site.test",
        {
            "/robots.txt": text("User-agent: *\nDisallow: /no/"),
            "/": home,
            "/long": page("/longer"),
            "/longer": page("/target"),
            "/old": redirect("/new"),
            "/new": '<a href="/target">x</a><a href="/unfollowed" rel="nofollow">x</a>',
            "/gone": status(404),
        },
    )


def test_the_summary_says_what_was_fetched_left_out_and_comes_next(evcrawl, site):
    result = evcrawl.crawl(site.url(), "--exclude", "skip")
    assert result.stdout == ""
    assert re.search(r"\b7\b", result.stderr)
    for word in ("robots", "scope", "exclude", "nofollow", "evcrawl export"):
        assert word in result.stderr


def test_quiet_prints_nothing(evcrawl, site):
    result = evcrawl.crawl(site.url(), "--quiet")
    assert (result.stdout, result.stderr) == ("", "")


def test_no_seed_that_leads_to_a_page_is_a_failure(web, evcrawl):
    site = web.site("site.test", {"/": redirect("/gone"), "/gone": status(404)})
    assert "404" in evcrawl.crawl(site.url(), "--quiet", status=1).stderr


def test_a_log_gets_plain_periodic_lines(web, evcrawl):
    site = web.site("site.test", {"/": page("/stuck"), "/stuck": hang()})
    crawl = evcrawl.start_crawl(site.url(), "--timeout", "1h")
    crawl.wait_until(lambda: "/stuck" in site.asked())
    so_far = crawl.stderr
    crawl.wait_until(lambda: crawl.stderr != so_far, "a line of progress")
    assert not re.search("[\r\x1b]", crawl.stop().stderr)


def test_a_terminal_gets_a_live_line(web, evcrawl):
    site = web.site("site.test", {"/": page("/1", "/2")})
    screen, terminal = pty.openpty()
    evcrawl.crawl(site.url(), "--delay", "700ms", stderr=terminal, env={"TERM": "xterm"})
    shown = os.read(screen, 1 << 16)
    os.close(terminal)
    os.close(screen)
    assert len(re.findall(rb"\r(?!\n)", shown)) >= 2


def test_crawled_text_cannot_drive_the_terminal(web, evcrawl):
    rules = text("User-agent: *\nDisallow: /no\nAllow: /\x1b[2J\nSitemap: \x1b[2J")
    home = '<title>\x1b[2J</title><a href="/a">\x1b[2J\u009b2J</a>'
    site = web.site("site.test", {"/robots.txt": rules, "/": home})
    results = [evcrawl.crawl(site.url()), evcrawl.run("status")]
    results += [evcrawl.run("why", url) for url in site.urls("/", "/a")]
    assert not any(re.search("[\x1b\x9b]", r.stdout + r.stderr) for r in results)


def test_status_gives_the_totals_of_the_views(evcrawl, site):
    evcrawl.crawl(site.url(), "--exclude", "skip")
    totals = evcrawl.run("status", "--json").json()
    assert [totals[state] for state in ("fetched", "failed", "skipped", "queued")] == [7, 0, 4, 0]
    assert re.search(r"\b7\b", evcrawl.run("status").stdout)


def test_status_during_a_crawl_says_what_it_waits_for(web, evcrawl):
    busy = status(429, {"Retry-After": "100"})
    site = web.site("busy.test", {"/": page("/a", "/b")}, default=busy)
    crawl = evcrawl.start_crawl(site.url())
    crawl.wait_until(lambda: "/a" in site.asked())
    crawl.wait_until(lambda: "busy.test" in evcrawl.run("status").stdout)
    crawl.wait_until(lambda: evcrawl.run("status", "--json").json()["queued"] == 2)
    crawl.stop()


def test_why_gives_the_shortest_click_path(evcrawl, site):
    evcrawl.crawl(site.url(), "--strategy", "dfs")
    for options in ([], ["--json"]):
        answer = evcrawl.run("why", site.url("/x/../target#part"), *options).stdout
        urls = site.relative(re.findall(r"http://[\w.:/]+", answer))
        assert urls[urls.index("/") :][:4] == ["/", "/old", "/new", "/target"]
        assert "/longer" not in urls


def test_why_names_the_rule_that_kept_a_url_out(evcrawl, site):
    evcrawl.crawl(site.url(), "--exclude", "sk.p", "--max-depth", 1)
    rules = {
        site.url("/no/x"): "Disallow: /no/",
        site.url("/skip"): "sk.p",
        site.url("/longer"): "--max-depth",
        site.url("/unfollowed"): "nofollow",
        "http://other.test/": "scope",
    }
    for url, rule in rules.items():
        assert rule in evcrawl.run("why", url).stdout, url


def test_why_says_when_nothing_leads_to_a_url(evcrawl, site):
    evcrawl.crawl(site.url())
    result = evcrawl.run("why", site.url("/never-linked"), status=None)
    assert result.status in (0, 1) and "/never-linked" in result.stdout + result.stderr
