"""What the progress line says of the rate's bound and of the time left."""

import re

from harness import hang, page, text

ADVICE = "--delay 0 --host-connections 8"


def flat_site(web, **more):
    leaves = {f"/{a}{b}": page() for a in "bcdfghjk" for b in "aeiouy"}
    return web.site("site.test", {"/": page(*leaves), **leaves, **more})


def said(crawl, pattern):
    crawl.wait_until(lambda: re.search(pattern, crawl.stderr), pattern)
    return crawl.stop().stderr


def test_the_default_pace_is_named_with_the_time_left_and_advice_once(web, evcrawl):
    crawl = evcrawl.start("crawl", flat_site(web).url())
    shown = said(crawl, r"\(--delay\)  about \d+\.\d s left")
    assert shown.count(ADVICE) == 1
    queued, left = re.search(r"(\d+) queued.*about (\d+)", shown).groups()
    assert 0.6 < int(left) / int(queued) < 5  # a loaded machine is slower, but none is faster


def test_a_crawl_delay_is_named_and_gets_no_advice(web, evcrawl):
    site = flat_site(web)
    site.routes["/robots.txt"] = text("User-agent: *\nCrawl-delay: 1.2\n")
    shown = said(evcrawl.start("crawl", site.url()), r"[34]\d queued.*\(Crawl-delay\)")
    assert ADVICE not in shown


def test_a_slow_response_is_named_and_only_max_time_bounds_the_time_left(web, evcrawl):
    site = web.site("site.test", {"/": hang()})
    crawl = evcrawl.start_crawl(site.url(), "--timeout", "1h", "--max-time", "30m")
    assert "about" not in said(crawl, r"\(response time\)  at most 29 min \d+ s left")
