"""Servers on loopback and a runner for the program. The fixtures are in tests/conftest.py.

    def test_a_redirect_is_followed(web, evcrawl):
        site = web.site("site.test", {"/": page("/old"), "/old": redirect("/new")})
        evcrawl.crawl(site.url())
        assert site.pages_asked() == ["/", "/old", "/new"]
        assert evcrawl.db.page(site.url("/new")).status == 200
"""

from .dns import Dns
from .nginx import Nginx
from .process import free_port, wait_until
from .program import Evcrawl, Result, Running
from .replies import (
    Reply,
    Request,
    Route,
    drip,
    endless,
    hang,
    html,
    in_turn,
    page,
    raw,
    redirect,
    reset,
    status,
    text,
)
from .tls import Authority
from .views import Views
from .web import SLACK, Site, Web, assert_spaced, gaps

__all__ = [
    "Authority",
    "Dns",
    "Evcrawl",
    "Nginx",
    "Reply",
    "Request",
    "Result",
    "Route",
    "Running",
    "SLACK",
    "Site",
    "Views",
    "Web",
    "assert_spaced",
    "drip",
    "endless",
    "free_port",
    "gaps",
    "hang",
    "html",
    "in_turn",
    "page",
    "raw",
    "redirect",
    "reset",
    "status",
    "text",
    "wait_until",
]
