"""What `--stream` prints, whatever becomes of the crawl or of its reader."""

import json
import subprocess
import time

from harness import hang, page, redirect, status

PROSE = "<p>" + "A heron stood in the shallows and waited for the fish to pass. " * 40 + "</p>"


def lines_of(output):
    return [json.loads(line) for line in output.splitlines()]


def large_site(web, count=400):
    """Each page leads to the next few, and the lines of all overfill a pipe many times."""
    routes = {
        f"/{n}": page(*(f"/{m}" for m in range(n + 1, min(n + 9, count))), title=f"{n} " * 500)
        for n in range(count)
    }
    return web.site("site.test", routes), routes


def test_a_line_has_the_fields_the_content_and_the_extracts(web, evcrawl):
    body = f'<main><h1>A "heron"</h1>{PROSE}<img src=/a.png><img></main>'
    routes = {"/": page("/old", "http://other.test/", title="Héron", body=body)}
    site = web.site("site.test", {**routes, "/old": redirect("/gone")}, default=status(404))
    options = ("--content", "--extract", "photo=img@src", "--extract", "none=h6")
    result = evcrawl.crawl(site.url(), "--stream", "--check", "assets", *options)
    home, old, gone = lines_of(result.stdout)
    assert [line["status"] for line in (home, old, gone)] == [200, 302, 404]
    (content,) = evcrawl.db.rows("SELECT * FROM contents")
    extracts = {"photo": ["/a.png", None], "none": []}
    assert home == {**vars(evcrawl.db.page(site.url())), **vars(content), "extracts": extracts}
    assert "A heron stood" in home["markdown"] and gone["markdown"] is None
    assert evcrawl.crawl().stdout == ""


def test_a_recrawl_prints_what_it_fetches(web, evcrawl):
    site = web.site("site.test", {"/": page(title="one")})
    assert evcrawl.crawl(site.url()).stdout == ""
    site.routes["/"] = page(title="two")
    (line,) = lines_of(evcrawl.run("recrawl", "--all", "--stream").stdout)
    assert line["title"] == "two" and "markdown" not in line


def wait_for_standstill(running, site):
    def is_still():
        before = len(site.requests)
        time.sleep(1.2)
        return before == len(site.requests) > 100

    running.wait_until(is_still)


def test_a_slow_reader_holds_the_crawl_back_and_gets_every_page_once(web, evcrawl):
    site, routes = large_site(web)
    running = evcrawl.start_crawl(
        site.url("/0"), "--stream", "--delay", "8ms", stdout=subprocess.PIPE
    )
    wait_for_standstill(running, site)
    assert len(site.requests) < len(routes)
    with running.process.stdout as reader:
        printed = [line["url"] for line in lines_of(reader.read())]
    running.wait()
    assert sorted(printed) == sorted(site.urls(*routes))


def test_a_killed_crawl_skips_no_page(web, evcrawl):
    site, routes = large_site(web)
    running = evcrawl.start_crawl(site.url("/0"), "--stream", stdout=subprocess.PIPE)
    with running.process.stdout as reader:
        first = reader.read(100_000)
        running.kill()
        whole_lines = (first + reader.read()).rpartition(b"\n")[0]
    before = {line["url"] for line in lines_of(whole_lines)}
    assert before < evcrawl.db.urls("state = 'fetched'")
    after = {line["url"] for line in lines_of(evcrawl.crawl().stdout)}
    assert before | after == site.urls(*routes)


def test_a_signal_or_a_closed_pipe_ends_the_run_and_keeps_the_rest(web, evcrawl):
    site, routes = large_site(web, 150)
    running = evcrawl.start_crawl(site.url("/0"), "--stream", stdout=subprocess.PIPE)
    with running.process.stdout as reader:
        running.wait_until(lambda: len(site.requests) > len(routes))
        assert "pages left to print" in running.stop().stderr
        before = lines_of(reader.read().rpartition(b"\n")[0])
    running = evcrawl.start_crawl(stdout=subprocess.PIPE)
    running.process.stdout.close()
    assert "cannot write to standard output" in running.wait(1).stderr
    after = lines_of(evcrawl.crawl().stdout)
    assert {line["url"] for line in before + after} == site.urls(*routes)


def test_a_run_that_fails_still_prints_what_it_saved(web, evcrawl):
    site = web.site("site.test", {"/": page("/last"), "/last": hang()})
    running = evcrawl.start_crawl("-i", "-", "--stream", stdin=subprocess.PIPE, bufsize=0)
    with running.process.stdin as seeds:
        seeds.write(f"{site.url()}\n".encode() * 50)
        running.wait_until(lambda: "/last" in site.asked())
        seeds.write(b"\0\n")
        result = running.wait(2)
    assert [line["url"] for line in lines_of(result.stdout)] == [site.url()]


def test_check_keeps_its_output_for_the_audit(evcrawl):
    assert "--stream" in evcrawl.run("check", "--stream", "http://site.test/", status=2).stderr
