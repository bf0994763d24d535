"""The report and the server's pages, in headless Chromium."""

import asyncio
import base64
import csv
import re
import subprocess
import threading
import time
from html import escape

from search_sites import stalled
from selenium.webdriver.common.keys import Keys

from harness import page, redirect, status
from harness.process import wait_until
from harness.program import TOP

MARKUP = "</script><img src=x onerror=alert(1)><!--\u202e&amp;\"'"
BROKEN = "#rule-broken-link"


def make_report(evcrawl, *args):
    evcrawl.run("report", "-o", "report.html", *args)
    return evcrawl.folder / "report.html"


def test_tables_sort_filter_and_turn_and_folders_open(web, evcrawl, browser):
    """Page n links to the missing pages up to n, so the first of those has the most sources."""
    routes = {
        f"/docs/{n}": page(*(f"/gone/{m}" for m in range(1, n + 1)), title=f"Page {n}")
        for n in range(1, 13)
    }
    site = web.site("site.test", {"/": page(*routes), **routes}, default=status(404))
    evcrawl.crawl(site.url(), "--not-trap", ".")
    report = make_report(evcrawl)
    browser.open(report)
    assert browser.run("return performance.getEntriesByType('resource').length") == 0
    assert browser.texts("#faults summary h3")[0] == "Broken links"
    assert browser.texts("#faults summary b")[0] == "78"
    assert browser.rows("#edit")[0][0] == "/docs/12"

    def targets():
        return [int(row[1].removeprefix("/gone/")) for row in browser.rows(BROKEN)]

    assert targets() == list(range(1, 11))
    browser.press(BROKEN, "Next")
    assert targets() == [11, 12]
    browser.press(BROKEN, "Target")
    browser.driver.switch_to.active_element.send_keys(Keys.ENTER)
    assert targets() == list(range(12, 2, -1))
    browser.find(f"{BROKEN} input").send_keys("gone/1")
    assert targets() == [12, 11, 10, 1]
    browser.find(f"{BROKEN} input").send_keys(Keys.BACKSPACE * 6 + "docs/9")
    assert targets() == list(range(9, 0, -1))

    browser.press(".folders", "docs/")
    assert browser.texts(".folders .block span") == sorted(str(n) for n in range(1, 13))

    background = "return getComputedStyle(document.body).backgroundColor"
    light = browser.run(background)
    browser.open(report, width=360, scheme="dark")
    assert browser.run(background) != light
    assert browser.run("return document.documentElement.scrollWidth") <= 360


def test_only_a_check_that_saw_everything_gets_a_tick(web, evcrawl, browser):
    site = web.site("site.test", {"/": page("/a", title="Home"), "/a": page(title="A")})
    evcrawl.crawl(site.url(), "--max-pages", 1)
    browser.open(make_report(evcrawl))
    assert browser.texts(".checks.passed li") == ["Broken seeds and listed URLs"]
    assert browser.texts("h2")[:2] == ["What was examined", "What needs fixing"]
    assert "Broken links" in browser.texts(".checks.partial li")
    assert "--max-pages" in browser.find(".checks.partial").text
    assert "--check assets" in " ".join(browser.texts(".checks.not-run"))
    assert "--check seo" in browser.find(".checks.not-run:not([open])").text

    site.routes["/"] = page("/a", headers={"X-Robots-Tag": "nofollow"})
    evcrawl.crawl("--fresh", site.url())
    browser.open(make_report(evcrawl))
    assert "--follow-nofollow" in browser.find("#examined .blind").text
    assert "Broken links" in browser.texts(".checks.not-run li")


def test_crawled_and_typed_markup_stays_text(web, evcrawl, serve, browser):
    odd = "/it's&amp;?q=<img>"
    link = f'<a href="{escape(odd)}">{escape(MARKUP)}</a> heron {escape(MARKUP)}'
    site = web.site("site.test", {"/": page(title=MARKUP, body=link)}, default=status(404))
    evcrawl.crawl(site.url(), "--text")
    (broken,) = evcrawl.db.column("SELECT target FROM broken_links")
    served = serve()
    places = [
        make_report(evcrawl),
        served.url("/report"),
        served.url("/page", url=site.url()),
        served.url("/page", url=broken),
        served.url("/pages"),
        served.url("/findings", url=MARKUP),
        served.url("/search", q="heron"),
        served.url("/search", q=MARKUP),
    ]
    for place in places:
        browser.open(place)
        assert MARKUP in browser.texts("main")[0], place
        assert (len(browser.texts("img")), len(browser.texts("script"))) == (0, 2), place
    browser.open(served.url("/page", url=MARKUP))
    assert MARKUP.replace("\u202e", "?") in browser.find(".alert").text


def test_search_leads_to_a_page_and_its_links(web, evcrawl, serve, browser):
    routes = {f"/{n}": page("/", title=f"Bird {n}", body="A grey heron.") for n in range(12)}
    site = web.site("site.test", {"/": page(*routes, title="Pond"), **routes})
    evcrawl.crawl(site.url(), "--text", "--not-trap", ".")
    browser.open(serve().url())
    browser.find("#query").send_keys("heron" + Keys.ENTER)
    browser.wait_for("h1", "12 results for heron")
    first_ten = browser.texts(".hits h2")
    assert browser.texts(".hits mark") == ["heron"] * 10
    browser.press("main", "Next")
    browser.wait_for(".pager a", "Previous 10")
    last_two = browser.texts(".hits h2")
    assert sorted(first_ten + last_two) == sorted(f"Bird {n}" for n in range(12))

    browser.press("main", last_two[0])
    browser.wait_for("h1", last_two[0])
    assert browser.texts(".path a") == [site.url(), site.url("/" + last_two[0].split()[1])]
    browser.press("#in tbody", "/")
    browser.wait_for("#in h2", "Linked from 12 pages")
    assert browser.complaints() == []


def test_a_live_crawl_is_watched_and_searched(web, evcrawl, serve, browser):
    released = threading.Event()

    async def held(_request):
        while not released.is_set():
            await asyncio.sleep(0.02)
        return page("/last", title="Egret")

    site = web.site("site.test", {"/": page("/held", title="Heron"), "/held": held})
    crawl = evcrawl.start_crawl(site.url())
    crawl.wait_until(lambda: "/held" in site.asked())
    served = serve()
    browser.open(served.url())
    browser.wait_for(".figures div", "Fetched1")
    assert browser.texts("h1") == ["The crawl is running"]
    assert served.get("/api/search", q="heron").json()["matches"] == 1

    released.set()
    browser.wait_for("h1", "The crawl is finished")
    assert "Fetched3" in browser.texts(".figures div")
    crawl.wait()
    assert served.get("/api/search", q="egret").json()["matches"] == 1
    assert browser.complaints() == []


def test_a_slow_page_says_that_it_is_coming_and_then_comes(web, evcrawl, serve, browser):
    evcrawl.crawl(web.site("site.test", {"/": page(title="Heron")}).url())
    served = serve()
    with stalled(served, "/api/search", q="egret"):
        assert served.ask("GET", "/search?q=heron", {"Accept": "text/html"}).status == 202
        browser.driver.get("about:blank")
        visit = threading.Thread(target=browser.driver.get, args=[served.url("/search", q="heron")])
        visit.start()
        time.sleep(5)
    visit.join()
    browser.wait_for("h1", "1 result for heron")
    assert browser.run("return performance.getEntriesByType('navigation')[0].type") == "reload"


def test_urls_are_shown_readably_and_still_lead_to_their_pages(web, evcrawl, serve, browser):
    long = "/" + "x" * 3000 + "/end"
    odd = ["/статья", "/a%E2%80%AEb%20%E3%85%A4%FF%C3%A9", long[:1000] + "/gone"]
    routes = {"/": page(*odd, "/1", "/2", "/3", long), long: page(title="Heron")}
    site = web.site("site.test", routes, default=status(404))
    evcrawl.crawl(site.url(), "--not-trap", ".")
    served = serve()
    browser.open(served.url("/report"))
    assert [row[1] for row in browser.rows(BROKEN)] == [
        "/статья",
        "/1",
        "/2",
        "/3",
        "/a%E2%80%AEb%20%E3%85%A4%FFé",
        "/" + "x" * 49 + "…" + "x" * 45 + "/gone",
    ]
    browser.find(f"{BROKEN} input").send_keys("СТАТ")
    assert len(browser.rows(BROKEN)) == 1
    browser.press(BROKEN, "/статья")
    browser.wait_for("#in h2", "Linked from 1 page")

    browser.open(served.url("/search", q="heron"))
    browser.press("main", "Heron")
    browser.wait_for("h1", "Heron")


def test_no_source_is_passed_over_when_long_rows_fill_a_table(web, evcrawl, serve, browser):
    link = f'<a href="/">{"&lt;" * 2000}</a>'
    routes = {f"/{n}": page(title=str(n), body=link) for n in range(30)}
    site = web.site("site.test", {"/": page(*routes), **routes})
    evcrawl.crawl(site.url(), "--not-trap", ".")
    browser.open(serve().url("/page", url=site.url()))
    browser.press("#in .pager", "Next 17")
    browser.wait_for("#in .note", "These are pages 18 to 30.")


def crawl_30_broken_links(web, evcrawl):
    routes = {f"/p{n}": page(f"/gone{n}x", "/menu", title="=1+1", body=str(n)) for n in range(30)}
    site = web.site("site.test", {"/": page(*routes), **routes}, default=status(404))
    evcrawl.crawl(site.url(), "--not-trap", ".")
    return site


def test_without_scripts_the_report_has_every_finding(web, evcrawl, browser):
    crawl_30_broken_links(web, evcrawl)
    browser.driver.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": True})
    try:
        browser.driver.get(make_report(evcrawl).as_uri())
        text = browser.find("main").text
    finally:
        browser.driver.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": False})
    assert all(f"/gone{n}x" in text for n in range(30))
    assert '"=1+1"' in text and "--check assets" in text


def test_it_prints_whole_with_its_bars(web, evcrawl, browser):
    crawl_30_broken_links(web, evcrawl)
    browser.open(make_report(evcrawl))
    browser.find(f"{BROKEN} input").send_keys("gone7")
    pdf = base64.b64decode(browser.driver.execute_cdp_cmd("Page.printToPDF", {})["data"])

    def convert(*command):
        return subprocess.run(command, input=pdf, capture_output=True, check=True).stdout

    text = convert("pdftotext", "-layout", "-", "-").decode()
    assert all(f"/gone{n}x" in text for n in range(30))
    titles = text[text.index("Different pages of one host") : text.index("Pages linked from only")]
    assert {f"/p{n}" for n in range(30)} <= set(titles.split())
    assert bytes([0x1B, 0x7A, 0x48]) * 20 in convert("pdftoppm", "-r", "40", "-")  # the bar of 200


def test_back_returns_to_the_same_place(web, evcrawl, serve, browser):
    crawl_30_broken_links(web, evcrawl)
    for place in [make_report(evcrawl), serve().url("/report")]:
        browser.open(place)
        browser.press("#rule-title-repeated", "Repeated titles")
        browser.press(".sections", "faults")
        browser.find(f"{BROKEN} input").send_keys("gone")
        browser.press(BROKEN, "Target")
        browser.press(BROKEN, "Next")
        rows = browser.rows(BROKEN)
        assert rows[0][1] == "/gone10x"
        browser.driver.get("about:blank")
        browser.driver.back()
        assert browser.rows(BROKEN) == rows
        browser.driver.refresh()  # as when the browser has not kept the page
        assert browser.rows(BROKEN) == rows
        assert browser.find(f"{BROKEN} input").get_property("value") == "gone"
        assert browser.find("#rule-title-repeated").get_property("open")


def test_a_table_downloads_as_csv_that_is_safe_in_a_spreadsheet(web, evcrawl, browser):
    site = crawl_30_broken_links(web, evcrawl)
    browser.open(make_report(evcrawl))
    where = {"behavior": "allow", "downloadPath": str(evcrawl.folder)}
    browser.driver.execute_cdp_cmd("Browser.setDownloadBehavior", where)

    def download(scope, name):
        browser.press(scope, "CSV")
        file = evcrawl.folder / name
        wait_until(lambda: file.exists() and file.stat().st_size, name)
        return list(csv.reader(file.read_text("utf-8-sig").splitlines()))

    head, *rows = download(BROKEN, "broken-link.csv")
    assert head == ["Page to edit", "Target", "Detail"]
    sql = "SELECT url, target, detail FROM findings WHERE rule = 'broken-link'"
    assert sorted(map(tuple, rows)) == sorted(evcrawl.db.query(sql))
    assert [site.url("/p1"), "'=1+1"] in [row[:2] for row in download("#pages", "top-pages.csv")]


def test_a_filter_says_when_it_could_not_search_everything(web, evcrawl, browser):
    routes = {f"/{n}": page("/loop", title=str(n)) for n in range(21)}
    site = web.site("site.test", {"/": page(*routes), "/loop": redirect("/loop"), **routes})
    evcrawl.crawl(site.url(), "--not-trap", ".")
    browser.open(make_report(evcrawl))
    browser.press("#rule-redirect-loop", "Redirect loops")
    for scope, words in [("#rule-redirect-loop", "was not searched"), (BROKEN, "No row matches")]:
        browser.find(f"{scope} input").send_keys("heron")
        assert words in browser.find(f"{scope} [role=status]").text


def test_two_hosts_that_link_to_each_other_get_two_arrows_even_on_a_phone(web, evcrawl, browser):
    a = web.site("a.test", {"/": page(f"//b.test:{web.port}/")})
    b = web.site("b.test", {"/": page(a.url())})
    evcrawl.crawl(a.url(), b.url())
    browser.open(make_report(evcrawl), width=360)
    boxes = browser.run(
        "return [...document.querySelectorAll('.hosts path')].map(p => p.getBBox())"
    )
    assert abs(boxes[0]["y"] - boxes[1]["y"]) > 20
    assert browser.find(".host text").rect["height"] >= 12
    browser.find(".host text").click()
    assert "a.test: 1 page; linked from 1 host" in browser.find(".caption").text
    tabs = browser.driver.find_elements("css selector", ".sections a")
    assert max(tab.rect["x"] + tab.rect["width"] for tab in tabs) <= 360


def test_a_recrawl_adds_its_changes(web, evcrawl, browser):
    site = web.site("site.test", {"/": page("/a", "/b")})
    evcrawl.crawl(site.url())
    site.routes |= {"/a": page("/new"), "/b": status(404)}
    evcrawl.run("recrawl", "--all")
    browser.open(make_report(evcrawl))
    changes = sorted(row[:2] for row in browser.rows("#changes"))
    assert changes == [["/a", "modified"], ["/b", "gone"], ["/new", "added"]]
    assert "gone1" in browser.texts("#changes .bars li")


def test_crawls_of_every_shape_are_drawn(web, evcrawl, browser):
    evcrawl.crawl("http://dead.test/", "--db", "dead.db", status=1)
    edges = evcrawl.file("edges.csv", "source,target\njavascript:alert(1),b\nb,c\n")
    evcrawl.run("analyze", "--edges", edges, "--db", "edges.db")
    evcrawl.run("simulate", "--pages", 2000, "--db", "model.db")
    hosts = [web.site(f"{name}.test", {"/": page(f"//a.test:{web.port}/")}) for name in "abc"]
    evcrawl.crawl(*(host.url() for host in hosts), "--db", "hosts.db")
    for name in ["dead.db", "edges.db", "model.db", "hosts.db"]:
        browser.open(make_report(evcrawl, "--db", name))
        assert len(browser.texts("section:not(#edit)")) == 6
        drawn = browser.run("return document.querySelector('main').outerHTML")
        assert not re.search('NaN|undefined|Infinity|null|href="javascript', drawn), name
    assert sorted(browser.texts(".host text")) == ["a.test", "b.test", "c.test"]


def test_the_browser_understands_every_declaration_of_the_style_sheet(browser):
    sheet = (TOP / "src/format/browser/assets/style.css").read_text()
    declarations = re.findall(r"([\w-]+): ([^;{}]+);", sheet)
    assert len(declarations) > 100
    unknown = browser.run("return arguments[0].filter(d => !CSS.supports(...d))", declarations)
    assert unknown == []
    assert set(re.findall(r"var\((--[\w-]+)", sheet)) - {name for name, _ in declarations} == {
        "--broken",
        "--levels",
    }
