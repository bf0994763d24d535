"""Pacing and back-off, from the servers' logs. A busy machine only makes gaps longer, so these
tests assert lower bounds and orders of events, never a speed."""

import asyncio
import signal
import time
from email.utils import formatdate

import pytest

from harness import SLACK, assert_spaced, gaps, hang, in_turn, page, redirect, status, text


def home(count):
    return page(*(f"/{n}" for n in range(count)))


def test_the_default_is_one_request_a_second_robots_txt_included(web, evcrawl):
    site = web.site("site.test", {"/": page("/old"), "/old": redirect("/new")})
    site.routes["/robots.txt"] = text(f"Sitemap: {site.url('/map')}")
    evcrawl.run("crawl", site.url())
    assert sorted(site.asked()) == ["/", "/map", "/new", "/old", "/robots.txt"]
    assert_spaced(site.requests, 1)


def test_a_host_is_paced_across_its_schemes_and_ports(web, evcrawl, authority):
    where = [{}, {"tls": True}, {"port": web.new_port()}]
    sites = [web.site("site.test", **place) for place in where]
    options = ["--delay", "600ms", "--host-connections", 4, "--cacert", authority.certificate]
    evcrawl.crawl(*(site.url() for site in sites), *options)
    assert len(web.requests) == 6
    # Arrivals under TLS are timed by the server's thread, which may be late.
    assert_spaced(web.requests, 0.4)


@pytest.mark.parametrize("options", [["--ip-delay", "300ms"], ["--delay", "3s"]], ids=" ".join)
def test_hosts_on_one_address_are_paced_together(web, evcrawl, options):
    sites = [web.site(f"h{n}.test") for n in range(4)]
    evcrawl.crawl(*(site.url() for site in sites), *options)
    assert len(web.requests) == 8
    assert_spaced(web.requests, 0.3)


def test_hosts_on_other_addresses_do_not_wait_for_each_other(web, evcrawl):
    sites = [web.site(f"h{n}.test", address=f"127.0.0.{n}") for n in range(1, 6)]
    crawl = evcrawl.start_crawl(*(site.url() for site in sites), "--ip-delay", "100s")
    crawl.wait_until(lambda: len(web.requests) == 5)
    crawl.stop()
    assert [site.asked() for site in sites] == [["/robots.txt"]] * 5


def test_redirects_of_robots_txt_are_paced_by_the_host_they_reach(web, evcrawl):
    cdn = web.site("cdn.test", address="127.0.0.9")
    sites = [
        web.site(f"h{n}.test", {"/robots.txt": redirect(cdn.url(f"/{n}"))}, address=f"127.0.0.{n}")
        for n in range(1, 5)
    ]
    evcrawl.crawl(*(site.url() for site in sites), "--delay", "400ms")
    assert len(cdn.requests) >= 4
    assert_spaced(cdn.requests, 0.4)


class Overlap:
    """A route that answers slowly, and counts how many requests it holds at once."""

    def __init__(self):
        self.now = self.most = 0

    async def __call__(self, _request):
        self.now += 1
        self.most = max(self.most, self.now)
        await asyncio.sleep(0.4)
        self.now -= 1


@pytest.mark.parametrize("options, most", [([], 1), (["--host-connections", 3], 3)])
def test_transfers_at_once_to_one_host(web, evcrawl, options, most):
    overlap = Overlap()
    site = web.site("site.test", {"/": home(most + 2)}, default=overlap)
    evcrawl.crawl(site.url(), *options)
    assert overlap.most == most


def test_transfers_at_once_in_all(web, evcrawl):
    overlap = Overlap()
    sites = [web.site(f"h{n}.test", overlap) for n in range(8)]
    evcrawl.crawl(*(site.url() for site in sites), "--connections", 3)
    assert overlap.most == 3


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL], ids=["SIGINT", "SIGKILL"])
@pytest.mark.parametrize("by", ["--delay", "Crawl-delay"])
def test_pacing_holds_across_a_restart(web, evcrawl, by, number):
    site = web.site("site.test", {"/": home(1)})
    if by == "Crawl-delay":
        site.routes["/robots.txt"] = text("User-agent: *\nCrawl-delay: 2")
    crawl = evcrawl.start_crawl(site.url(), *([by, 2] if by == "--delay" else []))
    crawl.wait_until(lambda: "/" in site.asked())
    crawl.process.send_signal(number)
    crawl.wait(None)
    evcrawl.run("crawl")
    assert "/0" in site.asked()
    assert_spaced(site.requests, 2)


def as_seconds(_now):
    return {"Retry-After": "2"}


def as_date(now):
    return {"Retry-After": formatdate(now + 3, usegmt=True)}


def as_date_on_a_slow_clock(now):
    return as_date(now - 3600) | {"Date": formatdate(now - 3600, usegmt=True)}


@pytest.mark.parametrize(
    "code, headers",
    [(429, as_seconds), (503, as_seconds), (429, as_date), (503, as_date_on_a_slow_clock)],
)
def test_retry_after_pauses_the_whole_host(web, evcrawl, code, headers):
    def limited(request):
        if len(site.requests) >= 5 and request.time < site.requests[4].time + 2 - SLACK:
            return status(code, headers(time.time()))
        return page(body=request.target)

    site = web.site("site.test", {"/": home(19)}, default=limited)
    evcrawl.crawl(site.url())
    assert [request.status for request in site.requests].count(code) == 1
    assert gaps(site.requests)[4] >= 1.9
    assert evcrawl.db.column("SELECT status FROM pages") == [200] * 20


@pytest.mark.parametrize(
    "refusal", [status(429), status(503), status(429, {"Retry-After": "soon"})], ids=range(3)
)
def test_a_refusal_that_names_no_time_still_pauses_the_host(web, evcrawl, refusal):
    site = web.site("site.test", {"/": home(3), "/0": in_turn(refusal, page())})
    evcrawl.crawl(site.url())
    assert site.requests[2].target == "/0" and gaps(site.requests)[2] >= 1 - SLACK
    assert evcrawl.db.column("SELECT status FROM pages") == [200] * 4


def test_a_long_retry_after_sets_the_host_aside_even_on_resume(web, evcrawl):
    site = web.site("busy.test", {"/": home(3)}, default=status(429, {"Retry-After": "3600"}))
    result = evcrawl.crawl(site.url())
    assert "busy.test" in result.stderr
    assert evcrawl.db.host("busy.test").reason == "throttled"
    assert evcrawl.db.urls("state = 'queued'") == site.urls("/0", "/1", "/2")
    evcrawl.crawl()
    assert site.pages_asked() == ["/", "/0"]


def test_retries_wait_longer_each_time(web, evcrawl):
    site = web.site("site.test", {"/": in_turn(status(500), status(500), page())})
    evcrawl.crawl(site.url())
    first, second = gaps(site.requests[1:])
    assert first >= 1 - SLACK and second >= 2 - SLACK


def test_rising_response_times_slow_the_host(web, evcrawl):
    slow = {f"/{n}": page(delay=1) for n in range(10, 14)}
    site = web.site("site.test", {"/": home(15), **slow})
    evcrawl.crawl(site.url(), "--delay", "100ms")
    # Without adapting, each request would follow the slow answer before it at once.
    assert max(gaps(site.requests)[-4:]) > 1.1


def test_recovery_is_gradual(web, evcrawl):
    site = web.site("site.test", {"/": home(4), "/0": in_turn(status(503), status(503), page())})
    evcrawl.crawl(site.url(), "--delay", "100ms")
    last_error = max(n for n, request in enumerate(site.requests) if request.status == 503)
    assert gaps(site.requests)[last_error + 1] > 0.13


def test_slow_and_dead_hosts_hold_up_no_other(web, dns, evcrawl):
    dns.ignore("unanswered.test")
    dns.add("refusing.test")
    stuck = [web.site(f"stuck{n}.test", {"/robots.txt": hang()}).url() for n in range(20)]
    dead = ["http://unanswered.test/", f"http://refusing.test:{web.dead_port()}/"]
    fine = web.site("fine.test", {"/": home(50)})
    crawl = evcrawl.start_crawl(*stuck, *dead, fine.url(), "--timeout", "1h")
    crawl.wait_until(lambda: len(fine.pages_asked()) == 51)
    crawl.stop()


def test_a_host_that_stays_broken_is_set_aside_and_tried_again_on_resume(web, evcrawl):
    site = web.site("site.test", {"/": home(200)}, default=status(502))
    result = evcrawl.crawl(site.url())
    assert len(site.requests) < 50
    assert evcrawl.db.host("site.test").reason == "errors"
    assert "site.test" in result.stderr
    left = evcrawl.db.urls("state = 'queued'")
    assert len(left) > 150

    site.default = page()
    evcrawl.crawl()
    assert left <= evcrawl.db.urls("status = 200")
    assert evcrawl.db.host("site.test").reason is None


def test_the_contact_is_in_the_user_agent(web, evcrawl):
    site = web.site("site.test")
    evcrawl.crawl(site.url(), "--contact", "ops@site.test")
    (agent,) = {request.headers["user-agent"] for request in site.requests}
    assert agent.startswith("evcrawl/") and "ops@site.test" in agent


def test_a_long_retry_after_outlasts_a_fresh_start(web, evcrawl):
    site = web.site("site.test", {"/": page("/a"), "/a": status(429, {"Retry-After": "3600"})})
    evcrawl.crawl(site.url())
    site.requests.clear()
    evcrawl.crawl("--fresh", status=None)
    assert site.asked() == []


def test_retry_after_on_a_redirect_delays_its_target(web, evcrawl):
    site = web.site("site.test", {"/": redirect("/a", headers={"Retry-After": "1"})})
    evcrawl.crawl(site.url())
    assert site.pages_asked() == ["/", "/a"]
    assert_spaced(site.requests[1:], 1)
