"""What a run makes of the stored options, and what it says when new ones come too late."""

import time

import pytest

from harness import page


@pytest.fixture
def site(web):
    return web.site("site.test", {"/": page("/a", body='<img src="/i.png">'), "/a": "Words"})


def test_a_stored_time_limit_does_not_end_a_service(site, evcrawl):
    evcrawl.crawl(site.url(), "--max-time", "300ms", status=None)
    service = evcrawl.start("recrawl", "--forever", "--quiet")
    time.sleep(1.5)
    assert service.is_alive()
    service.stop()
    evcrawl.run("recrawl", "--forever", "--max-time", "200ms")


def test_options_added_to_a_finished_crawl_say_what_to_run(site, evcrawl):
    evcrawl.crawl(site.url())
    warnings = evcrawl.crawl("--text", "--check", "assets", "--quiet").stderr.splitlines()
    assert "--text will not apply" in warnings[0] and "recrawl --all" in warnings[0]
    assert "--check assets will not apply" in warnings[1] and "crawl --fresh" in warnings[1]

    assert "will not apply" not in evcrawl.run("recrawl", "--all").stderr
    assert len(evcrawl.db.query("SELECT id FROM page_text")) == 2
    assert "dropped" not in evcrawl.run("crawl", "--fresh").stderr
    assert evcrawl.db.outcome(site.url("/i.png")) == ("fetched", 200)


def test_options_that_do_apply_get_no_warning(site, evcrawl):
    evcrawl.crawl(site.url(), "--check", "assets")
    assert evcrawl.crawl("--check", "assets,external", "--quiet").stderr == ""
    assert evcrawl.run("recrawl", "--all", "--text", "--quiet").stderr == ""


def test_a_fresh_start_with_seeds_names_the_options_it_drops(site, evcrawl):
    evcrawl.run(
        "crawl", site.url(), "--delay", "10ms", "--exclude", r"\.pdf$", "--user", "a:sesame"
    )
    said = evcrawl.run("crawl", "--fresh", site.url(), "--max-pages", 1, "--quiet").stderr
    assert r"dropped the stored options --delay 10ms --exclude '\.pdf$' --user;" in said
