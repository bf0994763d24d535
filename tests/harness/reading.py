"""What the program makes of a single page."""

from dataclasses import dataclass

from .program import Evcrawl
from .replies import Route
from .views import Row
from .web import Web


@dataclass(frozen=True)
class Reading:
    page: Row  # its row of `pages`
    links: list[Row]  # its rows of `links`
    targets: list[str]  # of the links; those on the same site without their origin
    followed: set[str]  # the other targets that the server was asked for


def read_page(web: Web, evcrawl: Evcrawl, route: Route, *args: str, at: str = "/") -> Reading:
    """Crawls http://site.test from one page, once with each parser, and checks that they agree."""
    snapshots = []
    for parser in ("auto", "gumbo"):
        site = web.site("site.test", {at: route})
        evcrawl.crawl(site.url(at), "--fresh", "--parser", parser, *args)
        snapshots.append((evcrawl.db.snapshot(), sorted(site.asked())))
    assert snapshots[0] == snapshots[1], f"the parsers disagree: {snapshots}"
    assert len(site.asked()) == len(set(site.asked())), f"asked twice: {site.asked()}"
    links = evcrawl.db.links(site.url(at))
    return Reading(
        page=evcrawl.db.page(site.url(at)),
        links=links,
        targets=site.relative(link.target for link in links),
        followed=set(site.pages_asked()) - {at},
    )
