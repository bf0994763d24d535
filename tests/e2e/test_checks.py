"""Every check is passed, failed, partial or not run, and none gives a false all-clear."""

import re
import sqlite3
from contextlib import closing

import pytest
from report_data import tables_of

from harness import html, page, raw, redirect, status, text

NOINDEX = '<meta name="robots" content="noindex">'
SCRIPT = '<script src="/app.js"></script>'


def canonical(target):
    return f'<link rel="canonical" href="{target}">'


def states(evcrawl):
    return dict(evcrawl.db.query("SELECT rule, state FROM checks"))


def check(evcrawl, rule):
    return evcrawl.db.query("SELECT state, why FROM checks WHERE rule = ?", rule)[0]


def findings(evcrawl, site, rule):
    """The url and target of each, as paths."""
    rows = evcrawl.db.query("SELECT url, target FROM findings WHERE rule = ? ORDER BY 1, 2", rule)
    return [tuple(url and url.removeprefix(site.url("")) for url in row) for row in rows]


def with_sitemap(site, *paths):
    site.routes["/robots.txt"] = text(f"Sitemap: {site.url('/map.txt')}")
    site.routes["/map.txt"] = text("\n".join(site.url(path) for path in paths))
    return site


def test_each_rule_finds_its_fault_and_spares_the_near_miss(web, evcrawl):
    def titled(path, *links, **more):
        return {path: page(*links, title=path, **more)}

    routes = {
        **titled("/fine", "/1"),
        **{f"/{n}": page(f"/{n + 1}", title=f"Level {n}") for n in range(1, 4)},
        **titled("/4"),
        **titled("/img", body='<img src="/no.png"><img src="/yes.png">'),
        **titled("/canonical", head=canonical("/moved")),
        **titled("/variant", head=canonical("/fine")),
        **titled("/hidden", head=NOINDEX),
        **titled("/big", body="word " * 2000),
        **titled("/shell", body='<div id="root"></div>' + SCRIPT),
        "/untitled": html("<p>no title"),
        "/same-1": page(title="Same", body="one"),
        "/same-2": page(title="Same", body="two"),
        "/copy": page(title="Copy"),
        "/copy-2": page(title="Copy"),
        "/moved": redirect("/fine"),
        "/twice": redirect("/moved"),
        "/loop": redirect("/loop"),
        "/denied": status(403),
    }
    unlinked = {**titled("/alone"), "/yes.png": text(""), "/app.js": text("")}
    home = titled("/", *routes, "/gone")
    site = web.site("site.test", {**home, **routes, **unlinked}, default=status(404))
    with_sitemap(site, "/", "/alone", "/hidden", "/lost")
    options = ["--check", "assets", "--max-size", "5K", "--not-trap", "."]
    site.routes["/"] = page(*(p for p in routes if not p[1:].isdigit()), "/gone", title="Home")
    evcrawl.crawl(site.url(), *options, "--sitemap", site.url("/no-map.xml"))
    expected = {
        "broken-link": [("/", "/gone"), ("/", "/loop")],
        "broken-asset": [("/img", "/no.png")],
        "broken-url": [("/lost", None)],
        "broken-sitemap": [("/no-map.xml", None)],
        "redirect-loop": [("/loop", None)],
        "redirect-chain": [("/twice", "/fine")],
        "bad-canonical": [("/canonical", "/moved")],
        "bad-sitemap-entry": [("/hidden", None)],
        "orphan-page": [("/alone", None)],
        "title-missing": [("/untitled", None)],
        "title-repeated": [("/same-1", None), ("/same-2", None)],
        "duplicate-page": [("/copy-2", "/copy")],
        "deep-page": [("/4", None)],
        "unchecked-link": [("/", "/denied")],
        "page-cut": [("/big", None)],
        "script-shell": [("/shell", None)],
    }
    assert {rule: findings(evcrawl, site, rule) for rule in expected} == expected

    # The program runs the rules one by one, and must agree with the views.
    view = evcrawl.db.query("SELECT rule, state, findings, why FROM checks")
    report = evcrawl.run("report", "--json").json()["checks"]["rules"]
    assert sorted(view) == sorted(
        (row["rule"], row["state"], row["findings"], row["why"]) for row in report
    )


def small_site(web, *links):
    routes = {"/": page("/a", *links, title="Home"), "/a": page("/b", title="A")}
    return web.site("site.test", {**routes, "/b": page(title="B")})


def test_a_sound_site_passes_what_was_run_and_names_what_was_not(web, evcrawl):
    site = small_site(web)
    said = evcrawl.crawl(site.url(), "--fail-on", "warning").stderr
    assert {"passed", "not-run"} == set(states(evcrawl).values())
    assert check(evcrawl, "broken-link") == ("passed", None)
    for rule, option in [("broken-asset", "--check assets"), ("orphan-page", "--sitemap")]:
        state, why = check(evcrawl, rule)
        assert state == "not-run" and option in why and why in said
        assert re.search(f"Checks not-run: .*{rule}", said)

    with_sitemap(site, "/", "/a")
    evcrawl.crawl("--fresh", "--check", "assets", "--fail-on", "broken-asset,orphan-page,partial")
    assert states(evcrawl)["broken-asset"] == states(evcrawl)["orphan-page"] == "passed"


@pytest.mark.parametrize(
    "link, options, way_out, title_state",
    [
        ("/a", ["--max-pages", 2], "--max-pages", "partial"),
        ("/a", ["--max-depth", 1], "--max-depth", "partial"),
        ("/secret", [], "--ignore-robots", "partial"),
        ("/denied", [], "--cookies", "partial"),
        ("/a", ["--exclude", "/b"], "--exclude", "passed"),
        ("http://other.test/", [], "--check external", "passed"),
    ],
)
def test_what_was_left_out_makes_a_check_partial(web, evcrawl, link, options, way_out, title_state):
    site = small_site(web, link)
    site.routes["/robots.txt"] = text("User-agent: *\nDisallow: /secret")
    site.routes["/denied"] = status(403)
    said = evcrawl.crawl(site.url(), *options, "--fail-on", "broken").stderr
    state, why = check(evcrawl, "broken-link")
    assert state == "partial" and way_out in why and why in said
    assert states(evcrawl)["title-missing"] == title_state
    strict = evcrawl.crawl("--fresh", "--quiet", "--fail-on", "broken,partial", status=1)
    assert way_out in strict.stderr


def test_a_rule_that_is_named_must_have_run(web, evcrawl):
    said = evcrawl.crawl(small_site(web).url(), "-q", "--fail-on", "broken-asset", status=1).stderr
    assert "--check assets" in said


def test_assets_asked_for_after_the_crawl_are_partial_until_a_recrawl(web, evcrawl):
    site = web.site("site.test", {"/": page(body='<img src="/no.png">', headers={"ETag": '"1"'})})
    site.routes["/no.png"] = status(404)
    evcrawl.crawl(site.url())
    evcrawl.crawl("--check", "assets")
    state, why = check(evcrawl, "broken-asset")
    assert state == "partial" and "recrawl --all" in why
    evcrawl.run("recrawl", "--all")
    assert check(evcrawl, "broken-asset") == ("failed", None)


def test_nothing_passes_where_robots_txt_forbids_the_site(web, evcrawl):
    site = web.site("site.test", {"/robots.txt": text("User-agent: *\nDisallow: /")})
    evcrawl.crawl(site.url(), status=1)
    assert set(states(evcrawl).values()) == {"not-run"}
    assert "robots.txt" in check(evcrawl, "broken-link")[1]


def test_a_crawl_cut_by_a_limit_calls_no_page_an_orphan(web, evcrawl):
    site = with_sitemap(web.site("site.test", {"/": page()}), "/listed")
    evcrawl.crawl(site.url(), "--max-pages", 2)
    assert check(evcrawl, "orphan-page")[0] == "failed"
    evcrawl.crawl("--add", site.url("/may-link-to-it"))
    assert check(evcrawl, "orphan-page")[0] == "partial"


@pytest.mark.parametrize("source", ["input", "known-urls", "seeds", "sitemap"])
@pytest.mark.parametrize("ending", [status(404), redirect("/gone"), status(500)])
def test_a_broken_url_that_no_page_links_to_fails_the_build(web, evcrawl, source, ending):
    site = web.site("site.test", {"/": page(), "/old": ending, "/gone": status(410)})
    urls = [site.url(), site.url("/old")]
    listed = evcrawl.file("old.txt", "\n".join(urls))
    arguments = {
        "input": ["-i", listed, "--max-depth", 0],
        "known-urls": [site.url(), "--known-urls", listed],
        "seeds": urls,
        "sitemap": [site.url()],
    }[source]
    if source == "sitemap":
        with_sitemap(site, "/old")
    said = evcrawl.crawl(*arguments, "-q", "--fail-on", "broken", status=3).stderr
    assert site.url("/old") in said
    assert findings(evcrawl, site, "broken-url") == [("/old", None)]


def test_a_listed_url_is_not_passed_until_its_redirects_were_followed(web, evcrawl):
    other = web.site("other.test")
    site = web.site("site.test", {"/": page(), "/old": redirect(other.url())})
    evcrawl.crawl(with_sitemap(site, "/old").url())
    assert check(evcrawl, "broken-url")[0] == "partial"
    evcrawl.crawl("--check", "external")
    assert check(evcrawl, "broken-url")[0] == "passed"


def test_a_sitemap_that_is_named_and_missing_is_broken_but_a_guess_is_not(web, evcrawl):
    site = web.site("site.test", {"/": page()}, default=status(404))
    evcrawl.crawl(site.url(), "--fail-on", "broken")
    site.routes["/robots.txt"] = text(f"Sitemap: {site.url('/sitemap.xml')}")
    said = evcrawl.crawl("--fresh", "-q", "--fail-on", "broken", status=3).stderr
    assert f"{site.url('/sitemap.xml')} (404)" in said


def test_the_failed_guesses_for_a_bare_seed_are_no_fault(web, evcrawl):
    web.site("www.site.test", {"/": page()})
    evcrawl.crawl(f"site.test:{web.port}", "--fail-on", "broken")
    assert evcrawl.db.value("SELECT count(*) FROM pages WHERE state = 'failed'") == 2


NOSCRIPT = "<noscript>We are sorry, but this site does not work without JavaScript enabled. " + (
    'Please <a href="https://help.test/">turn it on</a> to continue.</noscript>'
)
BLIND_STARTS = {
    "meta": (
        page("/a", head='<meta name="robots" content="index, nofollow">'),
        "--follow-nofollow",
    ),
    "header": (page("/a", headers={"X-Robots-Tag": "none"}), "--follow-nofollow"),
    "rel": (html('<a href="/a" rel="nofollow">a</a>'), "--follow-nofollow"),
    "react": (html(f'<title>App</title><div id="root"></div>{SCRIPT}'), "scripts"),
    "angular": (html(f"<app-root>One moment</app-root>{SCRIPT}"), "scripts"),
    "vue": (html(f'{NOSCRIPT}<a href="#main">Skip</a><div id=x></div>{SCRIPT}'), "scripts"),
    "loading": (html(f'<p>Loading…</p><img src="/spinner.gif">{SCRIPT}'), "scripts"),
    "blank": (html("<SCRIPT>location = '/a'</SCRIPT>"), "scripts"),
    "challenge": (status(202, {"x-amzn-waf-action": "challenge"}), "challenge"),
    "cloudflare": (status(403, {"cf-mitigated": "challenge"}), "challenge"),
}


@pytest.mark.parametrize("kind", BLIND_STARTS)
def test_a_start_page_that_hides_the_site_is_told_first_and_passes_nothing(web, evcrawl, kind):
    start, word = BLIND_STARTS[kind]
    site = web.site("site.test", {"/": start}, default=status(404))
    said = evcrawl.crawl(site.url(), "--check", "assets", "--fail-on", "warning", status=1).stderr
    assert site.url() in said.splitlines()[0] and word in said.splitlines()[0]
    state, why = check(evcrawl, "broken-link")
    assert state == "not-run" and word in why
    assert {rule for rule, state in states(evcrawl).items() if state == "passed"} <= {"broken-url"}


@pytest.mark.parametrize(
    "way_in", [redirect("/app"), html('<meta http-equiv="refresh" content="0; url=/app">')]
)
def test_a_shell_is_found_behind_a_redirect_and_beside_a_sound_site(web, evcrawl, way_in):
    shell = BLIND_STARTS["react"][0]
    site = with_sitemap(web.site("site.test", {"/": way_in}, default=shell), "/route")
    sound = web.site("sound.test", {"/": page()})
    said = evcrawl.crawl(site.url(), sound.url(), "-q", "--fail-on", "broken", status=1).stderr
    assert site.url("/app") in said and "scripts" in said


@pytest.mark.parametrize(
    "markup",
    [
        f"<h1>Closed for the winter</h1>{SCRIPT}",
        f'<img src="/poster.png">{SCRIPT}',
        f'<div id="app"><p>{"Rendered on the server. " * 5}</p></div>{SCRIPT}',
        '<div id="map"></div><script type="application/ld+json">{}</script>',
        '<a href="/">Home</a><a href="/login" rel="nofollow">Log in</a>',
        '<meta name="robots" content="nofollow"><p>No links here',
    ],
)
def test_a_site_of_one_small_page_is_seen_whole(web, evcrawl, markup):
    evcrawl.crawl(web.site("site.test", {"/": html(markup)}).url(), "--fail-on", "broken")


@pytest.mark.parametrize("option", [["--follow-nofollow"], ["--ignore-robots"], ["--max-depth", 0]])
def test_a_nofollow_start_page_hides_nothing_that_was_wanted(web, evcrawl, option):
    site = web.site("site.test", {"/": BLIND_STARTS["meta"][0]})
    evcrawl.crawl(site.url(), *option, "--fail-on", "broken")


def test_broken_links_are_named_even_if_the_run_fails(web, evcrawl):
    routes = {"/": page("/gone", "http://a.test/", "http://b.test/"), "/gone": status(404)}
    site = web.site("127.0.0.1", routes)
    options = ["--check", "external", "--dns-server", f"127.0.0.1:{web.dead_port()}"]
    said = evcrawl.crawl(site.url(), *options, "--fail-on", "broken", status=1).stderr
    assert f"{site.url('/gone')} (404) on" in said and "DNS" in said
    assert findings(evcrawl, site, "broken-link") == [("/", "/gone")]


def test_a_link_that_only_browsers_open_could_not_be_checked(web, evcrawl):
    odd = raw(b"HTTP/1.1 200 OK\r\nno colon here\r\nContent-Length: 0\r\n\r\n")
    other = web.site("other.test", {"/odd": odd, "/way": redirect("/odd")})
    site = web.site("site.test", {"/": page(other.url("/way"))})
    evcrawl.crawl(site.url(), "--check", "external", "--fail-on", "broken")
    assert findings(evcrawl, site, "unchecked-link") == [("/", other.url("/way"))]
    assert "header" in evcrawl.db.value("SELECT detail FROM findings WHERE severity = 'note'")
    state, why = check(evcrawl, "broken-link")
    assert state == "partial" and "could not be checked" in why


def test_a_hidden_mail_address_is_no_broken_link(web, evcrawl):
    hidden = ["/cdn-cgi/l/email-protection#5a33", "/cdn-cgi/l/email-protection"]
    site = web.site("site.test", {"/": page(*hidden)}, default=status(404))
    evcrawl.crawl(site.url(), "--fail-on", "broken,partial")
    assert evcrawl.db.query("SELECT * FROM broken_links") == []


@pytest.mark.parametrize(
    "head, headers, is_fault",
    [
        ("", {}, True),
        (canonical("/a"), {}, False),
        (canonical("/a/longer"), {}, False),
        ("", {"Link": "</a/longer>; rel=canonical"}, False),
        (canonical("?self"), {}, True),
        (NOINDEX, {}, False),
    ],
)
def test_copies_that_name_one_canonical_are_no_fault(web, evcrawl, head, headers, is_fault):
    copy = page(title="Copy", head=head, headers=headers)
    site = web.site("site.test", {"/": page("/a", "/a/longer")}, default=copy)
    evcrawl.crawl(site.url())
    assert bool(findings(evcrawl, site, "duplicate-page")) == is_fault
    assert ("duplicate-page" in tables_of(evcrawl.run("report", "--json").json())) == is_fault


@pytest.mark.parametrize("head, sets", [("", 1), (canonical("/a"), 0)])
def test_near_copies_that_name_one_canonical_are_no_fault(web, evcrawl, head, sets):
    words = " ".join(f"word{number}" for number in range(2000))
    routes = {"/a": page(head=head, body=words), "/b": page(head=head, body=words + " more")}
    evcrawl.crawl(web.site("site.test", {"/": page(*routes), **routes}).url(), "--text")
    assert tables_of(evcrawl.run("report", "--json").json())["similar"]["total"] == sets


def test_the_exported_sitemap_lists_one_of_each_set_of_copies(web, evcrawl):
    plain, named = page(title="Plain"), page(head=canonical("/b/longer"))
    routes = {"/a": plain, "/a?x=1": plain, "/b": named, "/b/longer": named}
    routes |= {"/c": page(title="C", headers={"X-Robots-Tag": "noindex"}), "/cc": page(title="C")}
    site = web.site("site.test", {"/": page(*routes), **routes})
    evcrawl.crawl(site.url())
    listed = re.findall("<loc>(.*?)</loc>", evcrawl.run("export", "--format", "sitemap").stdout)
    assert set(listed) == site.urls("/", "/a", "/b/longer", "/cc")


def test_every_view_works_in_a_cautious_or_an_old_sqlite(web, evcrawl):
    evcrawl.crawl(small_site(web).url())
    with closing(sqlite3.connect(evcrawl.db.path)) as db:
        db.execute("PRAGMA trusted_schema = OFF")
        schema = db.execute(
            "SELECT type, name, sql FROM sqlite_schema WHERE sql NOT NULL"
        ).fetchall()
        for name in (name for kind, name, _ in schema if kind == "view"):
            db.execute(f"SELECT * FROM {name}").fetchall()
    # One statement that SQLite 3.34 cannot parse would make it refuse the whole file.
    newer = (
        r"\bMATERIALIZED\b|->|\bRETURNING\b|\)\s*STRICT|(RIGHT|FULL) JOIN|DISTINCT FROM|\bformat\("
    )
    assert [name for _, name, sql in schema if re.search(newer, sql)] == []
