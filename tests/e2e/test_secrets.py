"""Passwords, headers and cookies go only where they belong, and are kept nowhere."""

import base64
import subprocess
from pathlib import Path

import pytest

from harness import hang, page, redirect, status, text

SECRET = "sesame0042"
BASIC = base64.b64encode(f"ann:{SECRET}".encode()).decode()
WAYS = ["--user", "--header", "--cookies", "url"]


def arguments(evcrawl, way, seed):
    """The seed, and the secret given in one of the WAYS."""
    if way == "url":
        return [seed.replace("://", f"://ann:{SECRET}@")]
    jar = f"# Netscape HTTP Cookie File\nsite.test\tFALSE\t/\tFALSE\t0\tsession\t{SECRET}\n"
    values = {
        "--user": f"ann:{SECRET}",
        "--header": f"X-Token: {SECRET}",
        "--cookies": evcrawl.file("jar.txt", jar),
    }
    return [seed, way, values[way]]


def holds_secret(contents):
    return SECRET in contents or BASIC in contents


def told(site):
    """For each request, whether it carried the secret."""
    return [holds_secret(f"{request.target} {request.headers}") for request in site.requests]


def assert_nothing_kept(evcrawl, *results):
    for path in evcrawl.folder.glob("crawl.db*"):
        assert not holds_secret(path.read_bytes().decode("latin-1")), path
    for result in results:
        assert not holds_secret(result.stdout + result.stderr)


@pytest.mark.parametrize("way", WAYS)
def test_a_secret_goes_to_the_typed_host_alone_and_is_kept_nowhere(web, evcrawl, way):
    others = [web.site(f"{name}.test") for name in ("linked", "moved", "listed", "sub.site", "cdn")]
    linked, moved, listed, subdomain, cdn = others
    site = web.site(
        "site.test",
        {
            "/robots.txt": redirect(cdn.url("/robots.txt")),
            "/": page(linked.url(), subdomain.url(), "/go", "/gone"),
            "/go": redirect(moved.url()),
            "/gone": status(404),
        },
    )
    seeds = [*arguments(evcrawl, way, site.url()), "-i", evcrawl.file("list", listed.url())]
    crawl = evcrawl.crawl(*seeds, "--scope", "any")
    assert told(site)[1:] == [True] * 3
    for other in others:
        assert other.requests and not any(told(other)), other.host
    why = evcrawl.run("why", arguments(evcrawl, way, site.url())[0])
    assert_nothing_kept(evcrawl, crawl, why, evcrawl.run("status", "--json"))


@pytest.mark.parametrize("way", ["--user", "--header", "url"])
def test_a_secret_does_not_follow_the_seed_to_another_host(web, evcrawl, way):
    moved = web.site("new.test")
    site = web.site("site.test", {"/": redirect(moved.url())})
    evcrawl.crawl(*arguments(evcrawl, way, site.url()))
    assert told(moved) == [False, False]


@pytest.mark.parametrize("way", ["--user", "--header", "url"])
def test_a_secret_for_https_is_not_sent_over_http(web, evcrawl, authority, way):
    plain = web.site("site.test")
    secure = web.site("site.test", {"/": page("http://site.test/plain")}, tls=True)
    options = ["--proxy", web.proxy, "--cacert", authority.certificate]
    evcrawl.crawl(*arguments(evcrawl, way, "https://site.test/"), *options)
    assert told(secure)[-1] and told(plain) == [False, False]


def test_a_secret_is_not_sent_when_a_bare_domain_falls_back_to_http(web, evcrawl):
    site = web.site("site.test")
    evcrawl.crawl(*arguments(evcrawl, "--user", f"site.test:{site.port}"))
    assert told(site) == [False, False]


def test_the_password_in_one_seed_is_not_for_another(web, evcrawl):
    site, other = web.site("site.test"), web.site("other.test")
    evcrawl.crawl(*arguments(evcrawl, "url", site.url()), other.url())
    assert told(site)[-1] and told(other) == [False, False]


@pytest.mark.parametrize("way", WAYS)
def test_a_resumed_crawl_asks_for_its_secret_again(web, evcrawl, way):
    site = web.site("site.test", {"/": page("/inner"), "/inner": hang()})
    crawl = evcrawl.start_crawl(*arguments(evcrawl, way, site.url()))
    crawl.wait_until(lambda: "/inner" in site.asked() and evcrawl.db.urls("status = 200"))
    assert_nothing_kept(evcrawl, crawl.kill())
    site.routes["/inner"] = page()
    site.requests.clear()

    refusal = evcrawl.crawl(status=2)
    assert ("password" if way == "url" else way) in refusal.stderr and site.asked() == []
    evcrawl.crawl(*arguments(evcrawl, way, site.url()))
    assert site.pages_asked() == ["/inner"] and told(site)[-1]


@pytest.mark.parametrize(
    "mistake",
    [
        [f"http://ann:{SECRET}@bad host/"],
        [f"ftp://ann:{SECRET}@site.test/"],
        ["http://site.test/", "--header", f"Bearer {SECRET}"],
        ["http://site.test/", "--header", f"X-Token: {SECRET}\r\nHost: other.test"],
        ["http://site.test/", f"--usr=ann:{SECRET}"],
        ["http://site.test/", "--proxy", f"nonsense://ann:{SECRET}@127.0.0.1:1"],
        ["http://site.test/", "--cookies", "bad-jar.txt"],
    ],
    ids=range(7),
)
def test_error_messages_show_no_secret(evcrawl, mistake):
    evcrawl.file("bad-jar.txt", f"session={SECRET}\n")
    assert_nothing_kept(evcrawl, evcrawl.crawl(*mistake, status=2))


UNSAFE = ["/logout", "/account/sign-out", "/index.php?action=logout", "/post/7/delete", "/LogOff"]
HARMLESS = ["/catalogue", "/blog/outside", "/dialogout"]


@pytest.mark.parametrize("way", WAYS)
def test_a_logged_in_crawl_does_not_log_itself_out(web, evcrawl, way):
    site = web.site(
        "site.test", {"/": page(*UNSAFE, *HARMLESS, "/go"), "/go": redirect("/signout")}
    )
    evcrawl.crawl(*arguments(evcrawl, way, site.url()))
    assert site.pages_asked() == ["/", *HARMLESS, "/go"]
    assert evcrawl.db.urls("reason = 'unsafe'") == site.urls(*UNSAFE, "/signout")


def test_such_links_are_followed_when_anonymous_or_named_by_an_include(web, evcrawl):
    site = web.site("site.test", {"/": page(*UNSAFE)})
    evcrawl.crawl(site.url())
    assert site.pages_asked() == ["/", *UNSAFE]
    site.requests.clear()
    evcrawl.crawl(*arguments(evcrawl, "--user", site.url()), "--fresh", "--include", "7/delete")
    assert site.pages_asked() == ["/", "/post/7/delete"]


def test_an_include_of_a_whole_section_does_not_name_its_logout_link(web, evcrawl):
    site = web.site("site.test", {"/": page("/app/home", "/app/logout")})
    evcrawl.crawl(*arguments(evcrawl, "--user", site.url()), "--include", "/app/")
    assert site.pages_asked() == ["/", "/app/home"]


def test_cookies_go_where_their_attributes_say(web, evcrawl):
    subdomain, other = web.site("sub.site.test"), web.site("other.test")
    cookies = [
        f"host={SECRET}",
        "domain=1; Domain=site.test",
        "path=1; Path=/inner",
        "secure=1; Secure",
        "expired=1; Max-Age=0",
        "suffix=1; Domain=test",
        "foreign=1; Domain=other.test",
    ]
    links = ["/inner/x", "/innermost", subdomain.url(), other.url()]
    login = status(302, [("Location", "/home"), *(("Set-Cookie", cookie) for cookie in cookies)])
    site = web.site("site.test", {"/": login, "/home": page(*links), "/robots.txt": text("")})
    result = evcrawl.crawl(site.url(), "--scope", "any")

    def names(request):
        pairs = request.headers.get("cookie", "").split("; ")
        return {pair.partition("=")[0] for pair in pairs if pair}

    inner, innermost = site.requests[-2:]
    assert (names(inner), names(innermost)) == ({"host", "domain", "path"}, {"host", "domain"})
    assert (names(subdomain.requests[-1]), names(other.requests[-1])) == ({"domain"}, set())
    assert_nothing_kept(evcrawl, result)


@pytest.mark.parametrize(
    "first, then", [(["--max-pages", 1], ["crawl", "--max-pages", 9]), ([], ["recrawl", "--all"])]
)
def test_anchors_found_before_credentials_were_given_count(web, evcrawl, first, then):
    anchors = {"/a": "Log out", "/b?id=1": "Delete invoice", "/c": "Delete invoice", "/d": "News"}
    links = "".join(f'<a href="{href}">{words}</a>' for href, words in anchors.items())
    home = page(body=links, headers={"ETag": '"1"'})
    site = web.site("site.test", {"/": home})
    evcrawl.crawl(site.url(), *first)
    site.routes["/"] = status(304)
    site.requests.clear()
    evcrawl.run(*then, "--user", f"alice:{SECRET}")
    assert set(site.pages_asked()) - {"/"} == {"/c", "/d"}


@pytest.mark.parametrize("way", ["--user", "--user=", "--header", "url", "--proxy", "--cluster"])
def test_no_secret_stays_in_the_process_list(web, evcrawl, request, way):
    site = web.site("site.test", {"/": hang()})
    if way == "--cluster":
        redis = request.getfixturevalue("redis")
        subprocess.run(["redis-cli", "-p", str(redis.port), "config", "set", "requirepass", SECRET])
        words = [site.url(), way, f"redis://:{SECRET}@127.0.0.1:{redis.port}/web"]
    elif way == "--proxy":
        words = [site.url(), way, web.proxy.replace("://", f"://ann:{SECRET}@")]
    elif way == "--user=":
        words = [site.url(), f"--user=ann:{SECRET}"]
    else:
        words = arguments(evcrawl, way, site.url())
    crawl = evcrawl.start_crawl(*words)
    crawl.wait_until(lambda: "/" in site.asked())
    listed = Path(f"/proc/{crawl.pid}/cmdline").read_text()
    assert "site.test" in listed and SECRET not in listed


def test_secrets_can_be_read_from_files(web, evcrawl, redis):
    subprocess.run(["redis-cli", "-p", str(redis.port), "config", "set", "requirepass", SECRET])
    site = web.site("site.test")
    evcrawl.file("user", f"\ufeffann:{SECRET}\r\n")
    evcrawl.file("headers", "X-One: 1\n\nX-Two: 2\n")
    evcrawl.file("redis", f"redis://:{SECRET}@127.0.0.1:{redis.port}/web\n")
    result = evcrawl.crawl(
        site.url(), "--user", "@user", "--header=@headers", "--cluster", "@redis"
    )
    sent = site.requests[-1].headers
    assert (sent["authorization"], sent["x-one"], sent["x-two"]) == (f"Basic {BASIC}", "1", "2")
    assert_nothing_kept(evcrawl, result)
    assert "one line" in evcrawl.crawl("--user", "@headers", status=2).stderr
    assert "cannot read absent" in evcrawl.crawl("--user", "@absent", status=2).stderr
