"""No page or server can crash or hang a crawl."""

import pytest
from hard_sites import HARD_MARKUP, TRAPS, gzip_bomb

from harness import drip, endless, html, page

PARSERS = ["auto", "gumbo"]


def link_to(name):
    return f'<a href="/real/{name}">x</a>'


def hard_pages():
    return {name: html(link_to(name) + markup) for name, markup in HARD_MARKUP.items()}


@pytest.mark.parametrize("parser", PARSERS)
def test_a_page_that_breaks_the_parser_costs_that_page_only(web, evcrawl, parser):
    routes = {f"/{name}": reply for name, reply in hard_pages().items()}
    soup = '<table><a href="/fostered">x</a><b><tr><td></b>'  # needs gumbo, after all the others
    site = web.site("site.test", {"/": page(*routes, "/soup"), **routes, "/soup": soup})
    evcrawl.crawl(site.url(), "--parser", parser)
    assert {f"/real/{name}" for name in HARD_MARKUP} | {"/fostered"} <= set(site.asked())
    marked = evcrawl.db.urls("reason NOTNULL")
    assert marked == evcrawl.db.urls("reason = 'parser'") <= site.urls(*routes)
    assert site.url("/unclosed-formatting") in marked or parser == "auto"


@pytest.mark.parametrize("parser", PARSERS)
def test_everything_hard_at_once_in_a_gigabyte(web, evcrawl, parser):
    bodies = {
        **hard_pages(),
        "bomb": html(gzip_bomb(link_to("bomb").encode()), headers={"Content-Encoding": "gzip"}),
        "drip": drip(first=link_to("drip").encode()),
        **{f"endless{n}": endless(first=link_to(f"endless{n}").encode()) for n in range(3)},
    }
    real = set()
    for name, body in bodies.items():
        site = web.site(f"{name}.site.test", {"/": body})
        real |= site.urls("/", f"/real/{name}")
    for number, trap in enumerate(TRAPS.values()):
        routes = {"/": page(trap.entry, "/real"), "/real": page(body="Real.")}
        real |= web.site(f"trap{number}.site.test", routes, default=trap.route).urls(*routes)
    radio = web.site("radio.site.test", {"/": endless(type="audio/mpeg")})
    homes = [url for url in real | radio.urls("/") if url.endswith("/")]
    hub = web.site("site.test", {"/": page(*sorted(homes))})

    options = ["--scope", "domain", "--parser", parser, "--timeout", "20s"]
    evcrawl.crawl(hub.url(), *options, plain=True, under=["prlimit", f"--as={10**9}"], timeout=300)
    assert real - evcrawl.db.urls("status = 200") == set()
    assert evcrawl.db.urls("state = 'queued'") == set()
    assert evcrawl.db.outcome(f"http://bomb.site.test:{web.port}/") == ("fetched", "truncated")


def test_many_large_bodies_share_one_budget(web, evcrawl):
    """Together they are larger than the address space."""
    body = endless(b"x" * 65536, first=b'<a href="/real">x</a><!--')
    sites = [web.site(f"h{n}.test", {"/": body}) for n in range(80)]
    limit = ["prlimit", f"--as={10**9}"]
    evcrawl.crawl(*(site.url() for site in sites), plain=True, under=limit, timeout=300)
    assert [site.pages_asked() for site in sites] == [["/", "/real"]] * len(sites)
