"""Pages are seen as a first-time visitor sees them, while gates and logins still work."""

import itertools

import pytest

from harness import page, redirect, status

PAGES = [f"/p{number}" for number in range(6)]


def cookies(request):
    pairs = request.headers.get("cookie", "").split("; ")
    return dict(pair.split("=", 1) for pair in pairs if pair)


def sets(cookie):
    return {"Set-Cookie": f"{cookie}; Path=/"}


def titles(evcrawl, site):
    return {evcrawl.db.page(site.url(target)).title for target in PAGES}


def in_language(request):
    return page(title=cookies(request).get("lang", "en"))


def jar(evcrawl, **pairs):
    lines = [f"site.test\tFALSE\t/\tFALSE\t0\t{name}\t{value}\n" for name, value in pairs.items()]
    return ["--cookies", evcrawl.file("jar", "# Netscape HTTP Cookie File\n" + "".join(lines))]


SWITCHES = {
    "/?lang=de": page(headers=sets("lang=de")),
    "/deutsch": redirect("/", headers=sets("lang=de")),
    "/switch": redirect("/p0", 301, headers=sets("lang=de")),
}


@pytest.mark.parametrize("switch", SWITCHES)
def test_a_choice_of_language_changes_no_later_page(web, evcrawl, switch):
    site = web.site("site.test", {"/": page(switch, *PAGES), **SWITCHES}, default=in_language)
    evcrawl.crawl(site.url())
    assert titles(evcrawl, site) == {"en"}


def test_nor_does_it_replace_the_users_choice(web, evcrawl):
    site = web.site("site.test", {"/": page(*SWITCHES, *PAGES), **SWITCHES}, default=in_language)
    evcrawl.crawl(site.url(), *jar(evcrawl, lang="fr"))
    assert titles(evcrawl, site) == {"fr"}


def test_nor_where_a_later_page_redirects(web, evcrawl):
    routes = {"/": page("/?lang=de", "/about"), **SWITCHES}
    routes["/about"] = lambda request: redirect(f"/{cookies(request).get('lang', 'en')}/about")
    site = web.site("site.test", routes)
    evcrawl.crawl(site.url())
    assert evcrawl.db.targets(site.url("/about")) == [site.url("/en/about")]


def test_cookies_do_not_pile_up(web, evcrawl):
    def product(request):
        if len(request.headers.get("cookie", "")) > 100:
            return status(400)
        return page(headers=sets(f"seen{request.path[1:]}={'x' * 60}"))

    products = [f"/{number}" for number in range(30)]
    routes = {"/": page(*products, "/closed", "/last"), "/closed": status(403)}
    site = web.site("site.test", routes, default=product)
    evcrawl.crawl(site.url())
    assert evcrawl.db.urls("status != 200") == site.urls("/closed")
    assert {r.target for r in site.requests if "cookie" in r.headers} == {"/closed"}


REFRESH = '<meta http-equiv="refresh" content="0">'
REFUSALS = {
    "403": lambda _: status(403),
    "403 with the cookie": lambda _: status(403, sets("ok=1")),
    "back to the start": lambda _: redirect("/"),
    "to itself": lambda request: redirect(request.target, 301, sets("ok=1")),
    "by a gate": lambda request: redirect(f"/gate?{request.path}"),
    "a refresh": lambda _: page(head=REFRESH, headers=sets("ok=1")),
}


@pytest.mark.parametrize("refusal", REFUSALS)
def test_a_gate_gets_its_cookie_and_no_other(web, evcrawl, refusal):
    def gated(request):
        if request.path == "/gate":
            return redirect(request.query, headers=sets("ok=1"))
        return in_language(request) if "ok" in cookies(request) else REFUSALS[refusal](request)

    from_home = sets("ok=1") if refusal in ("403", "back to the start") else {}
    routes = {"/": page("/?lang=de", *PAGES, headers=from_home), **SWITCHES}
    site = web.site("site.test", routes, default=gated)
    evcrawl.crawl(site.url())
    assert titles(evcrawl, site) == {"en"}
    assert [site.asked().count(target) for target in PAGES[1:]] == [1] * 5


def test_a_link_that_gives_consent_opens_the_site(web, evcrawl):
    routes = {
        "/": lambda request: page(*PAGES) if cookies(request) else redirect("/consent"),
        "/consent": page("/accept?answer=yes"),
        "/accept?answer=yes": redirect("/", headers=sets("consent=yes")),
    }
    site = web.site("site.test", routes)
    site.default = lambda request: page(title="in") if cookies(request) else redirect("/consent")
    evcrawl.crawl(site.url())
    assert titles(evcrawl, site) == {"in"}


def test_ordinary_redirects_are_not_all_asked_for_twice(web, evcrawl):
    moved = {f"/old{number}": redirect(f"/new{number}") for number in range(100)}
    site = web.site("site.test", {"/": page(*moved, headers=sets("visitor=1")), **moved})
    evcrawl.crawl(site.url())
    assert len(site.pages_asked()) <= 201 + 20


def test_a_login_that_is_renewed_with_every_page(web, evcrawl):
    serial = itertools.count(1)
    valid = ["s0"]

    def renew(request):
        title = "in" if cookies(request).get("session") == valid[0] else "out"
        valid[0] = f"s{next(serial)}"
        return page(*PAGES, title=title, headers=sets(f"session={valid[0]}"))

    site = web.site("site.test", renew)
    evcrawl.crawl(site.url(), *jar(evcrawl, session="s0"))
    assert titles(evcrawl, site) == {"in"}


def test_a_seed_that_logs_in_is_a_crawl_with_credentials(web, evcrawl):
    routes = {
        "/enter?token=1": redirect("/", headers=sets("session=1")),
        "/": page("/logout", *PAGES),
    }
    site = web.site("site.test", routes)
    site.default = lambda request: page(title="in" if cookies(request) else "out")
    evcrawl.crawl(site.url("/enter?token=1"))
    assert titles(evcrawl, site) == {"in"} and "/logout" not in site.asked()
