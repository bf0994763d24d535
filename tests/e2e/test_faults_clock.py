"""A wrong clock locks no host out and makes no link broken."""

import email.utils
import time

import pytest

from harness import in_turn, page, status


def with_clock(offset):
    """Options that run the program with its date moved, as after a wrong setting of the clock."""
    return {
        "under": ["faketime", "-f", offset],
        "env": {"FAKETIME_DONT_FAKE_MONOTONIC": "1"},
        "plain": True,
    }


@pytest.mark.parametrize("restart", [[], ["--fresh"]], ids=["resume", "fresh"])
def test_a_pause_asked_for_while_the_clock_was_ahead_keeps_its_length(web, evcrawl, restart):
    site = web.site("site.test", {"/": in_turn(status(429, {"Retry-After": "2"}), page())})
    evcrawl.crawl(site.url(), "--max-time", "1s", status=None, **with_clock("+1y"))
    assert site.pages_asked() == ["/"]
    evcrawl.crawl(site.url(), "--max-time", "1m", *restart)
    first, second = (request.time for request in site.requests if request.target == "/")
    assert second - first >= 2
    assert evcrawl.db.outcome(site.url()) == ("fetched", 200)


def test_pages_fetched_while_the_clock_was_ahead_are_revisited(web, evcrawl):
    site = web.site("site.test")
    evcrawl.crawl(site.url(), **with_clock("+1y"))
    evcrawl.run("recrawl", **with_clock("+1y"))
    evcrawl.run("recrawl")
    evcrawl.run("recrawl", "--budget", 100, **with_clock("+100d"))
    assert site.pages_asked() == ["/", "/"]


@pytest.mark.parametrize("offset", ["+1y", "-1y"])
def test_a_wrong_clock_casts_doubt_on_a_refused_certificate(web, evcrawl, authority, offset):
    outside = web.site("outside.test", tls=True)
    date = {"Date": email.utils.formatdate(time.time(), usegmt=True)}
    routes = {"/robots.txt": status(404, date), "/": page(outside.url(), headers=date)}
    options = ["--check", "external", "--cacert", authority.certificate]
    evcrawl.crawl(web.site("site.test", routes).url(), *options, **with_clock(offset))
    assert evcrawl.db.outcome(outside.url()) == ("failed", "tls")
    assert "this machine's clock" in evcrawl.db.value("SELECT cause FROM doubt")
