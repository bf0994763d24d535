"""Exploring a crawl with `serve`, in headless Chromium."""

import os
import signal

from search_sites import workers
from selenium.webdriver.common.keys import Keys

from harness import page, redirect, status
from harness.process import wait_until


def look_up(browser, text):
    browser.find("#query").clear()
    browser.find("#query").send_keys(text + Keys.ENTER)


def test_one_box_takes_words_a_slip_a_url_or_a_path(web, evcrawl, serve, browser):
    routes = {
        "/": page("/lib", "/old", "/loop", title="Home"),
        "/lib": page(title="The asyncio library", body="See os.path"),
        "/old": redirect("/gone", 301),
        "/loop": redirect("/loop"),
    }
    site = web.site("site.test", routes, default=status(404))
    evcrawl.crawl(site.url(), "--text")
    browser.open(serve().url())
    headings = {
        "asyncoi": "1 result for asyncio",
        site.url("/lib#top"): "The asyncio library",
        "os.path": "1 result for os.path",
        f"site.test:{web.port}": "Home",
        "/old": site.url("/old"),
    }
    for typed, heading in headings.items():
        look_up(browser, typed)
        browser.wait_for("h1", heading)
    assert browser.texts("#end") == [f"404 {site.url('/gone')} after 1 redirect"]
    browser.driver.back()
    browser.wait_for("h1", "Home")
    look_up(browser, "/loop")
    browser.wait_for("#end .badge", "loop")
    look_up(browser, "/nowhere")
    browser.wait_for(".alert", "/nowhere is not known: no seed, sitemap or fetched page names it")


def test_a_table_keeps_its_state_in_its_address(web, evcrawl, serve, browser):
    routes = {f"/p{n:03}": page("/menu", title=f"Bird {n}") for n in range(130)}
    site = web.site("site.test", {"/": page(*routes), **routes}, default=status(404))
    evcrawl.crawl(site.url(), "--not-trap", ".")
    served = serve()
    browser.open(served.url("/pages"))
    browser.find("main input").send_keys("bird" + Keys.ENTER)
    browser.wait_for("h1", "130 URLs")
    for way in ["ascending", "descending"]:
        browser.press("thead", "URL")
        browser.wait_for(f"[aria-sort={way}]", "URL")
    browser.press(".pager", "Next")
    browser.wait_for("[role=status]", "51–100 of 130")
    assert browser.driver.current_url == served.url("/pages", filter="bird", sort="-url", offset=50)
    rows = browser.rows("main")
    assert rows[0][1] == "Bird 79"
    browser.find("main input").send_keys(" unsent")
    browser.find("tbody a").click()
    browser.wait_for("h1", "Bird 79")
    browser.driver.back()
    browser.wait_for("[role=status]", "51–100 of 130")
    assert browser.rows("main") == rows
    wait_until(lambda: browser.find("main input").get_property("value") == "bird", "the filter")

    browser.open(served.url("/findings"))
    browser.press(".values", "broken-link")
    browser.wait_for("h1", "Broken links")
    assert browser.texts("[role=status]") == ["1–50 of 130"]

    browser.open(served.url("/page", url="/menu"))
    browser.wait_for("#findings a", "All 130")
    browser.find("#in input").send_keys("p129" + Keys.ENTER)
    wait_until(lambda: [row[0] for row in browser.rows("#in")] == ["/p129"], "the last source")


def test_a_page_shows_its_findings_details_and_markdown(web, evcrawl, serve, browser):
    prose = "The grey heron waits in the shallows, and strikes when a fish comes near. " * 6
    body = f"""<main><h1>Herons</h1><p>{prose}</p><h2>Food</h2><p>They eat <b>eels</b>. {prose}
               <img src="/eel.png" alt="An eel"> <a href="/gone">More</a></p></main>"""
    head = '<meta name="description" content="All about &lt;img&gt; herons">'
    home = page("http://outside.test/", title="Birds", head=head, body=body)
    site = web.site("site.test", {"/": home}, default=status(404))
    evcrawl.crawl(site.url(), "--check", "seo", "--content", "--extract", "food=b")
    served = serve()
    browser.open(served.url("/page", url=site.url()))
    browser.wait_for("#findings a", "broken-link")
    shown = sorted(row[1] for row in browser.rows("[data-name=findings-url]"))
    assert shown == evcrawl.db.column(
        "SELECT rule FROM findings WHERE url = ? ORDER BY 1", site.url()
    )
    assert "All about <img> herons" in browser.texts("#details dd")
    assert browser.rows("[data-name=headings]") == [["h1", "Herons"], ["h2", "Food"]]
    assert browser.rows("[data-name=images]") == [["/eel.png", "An eel"]]
    assert browser.rows("[data-name=extracts]") == [["food", "eels"]]
    assert browser.texts("#content pre") == evcrawl.db.column("SELECT markdown FROM contents")
    assert "**eels**" in browser.find("#content pre").text

    browser.open(served.url("/page", url="http://outside.test/"))
    browser.wait_for("#findings .note", "It was not fetched, so its content was not examined.")


def test_progress_says_what_status_does_of_a_site_that_died(web, evcrawl, serve, browser):
    down = status(503, {"Retry-After": "3600"})
    site = web.site("site.test", {"/": page("/a", "/b", "/c")}, default=down)
    evcrawl.crawl(site.url(), status=None)
    state, *lines = evcrawl.run("status").stdout.splitlines()
    assert state.endswith("stopped") and any(line.startswith("  site.test: ") for line in lines)
    served = serve()
    browser.open(served.url())
    assert browser.find("#live pre").text.splitlines() == lines
    wait_until(lambda: len(workers(served)) == 3, "the workers that prepare the two tables")


def test_a_steady_crawl_has_a_steady_rate_and_stale_figures_a_warning(web, evcrawl, serve, browser):
    evcrawl.crawl(web.site("site.test", {"/": page()}).url())
    served = serve()
    browser.open(served.url())
    # A crawl of 25 pages a second commits every 0.8 s, is asked each second, and once not for six.
    commits = [ms - ms % 800 for ms in [1000, 2000, 3000, 4000, 10000, 11000, 12000]]
    samples = [{"ms": ms, "fetched": ms // 40} for ms in commits]
    rates = browser.run(
        "return [...Array(10).keys()].map(ago => rateAt(arguments[0], ago))", samples
    )
    assert [round(rate, 6) for rate in rates] == [25] * 10

    os.kill(served.running.pid, signal.SIGSTOP)
    try:
        browser.wait_for(".alert", "These figures are out of date: the server does not respond.")
    finally:
        os.kill(served.running.pid, signal.SIGCONT)
    browser.wait_for(".alert", "")


def test_on_a_phone_long_and_empty_titles_can_be_read_and_tapped(web, evcrawl, serve, browser):
    routes = {"/long": page(title="heron " * 250), "/empty": page(title="\u200b", body="heron")}
    site = web.site("site.test", {"/": page(*routes), **routes})
    evcrawl.crawl(site.url(), "--text")
    served = serve()
    places = {
        served.url("/search", q="heron"): ".hits h2",
        served.url("/page", url="/long"): "h1",
        served.url("/page", url="/empty"): "h1",
        served.url("/pages"): "tbody tr",
        served.url("/findings"): "tbody tr",
        served.url(): "#menu nav a",
    }
    for place, selector in places.items():
        browser.open(place, width=360)
        assert browser.run("return document.documentElement.scrollWidth") <= 360, place
        boxes = [each.rect for each in browser.driver.find_elements("css selector", selector)]
        assert boxes and all(20 <= box["height"] <= 200 for box in boxes), (place, boxes)
    browser.open(served.url("/search", q="heron"), width=360)
    browser.press(".hits", site.url("/empty"))
    browser.wait_for("h1", site.url("/empty"))
    browser.open(served.url("/page", url="/long"), width=360)
    browser.find("h1 bdi").click()
    assert browser.find("h1").rect["height"] > 1000
