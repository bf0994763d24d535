"""The report's data and its file. test_browser.py looks at what is drawn."""

import json
import random
import re
import shlex
import subprocess

from report_data import tables_of

from harness import hang, page, redirect, status
from harness.program import program_path


def report_of(evcrawl, *args):
    return evcrawl.run("report", "--json", *args).json()


def folder_paths(folder, above=""):
    path = above + folder["name"]
    yield path, (folder["pages"], folder["broken"])
    for child in folder["children"]:
        if child["name"]:
            yield from folder_paths(child, path)


def test_the_report_agrees_with_the_crawl(web, evcrawl):
    routes = {
        "/": page(
            "/a/", "/a/x", "/a/xy", "/a/gone", "/ab?q=1/2", "/old", "//far.test/", title="Home"
        ),
        "/a/": page("/", "/a/gone", "/a/gone", title="A"),
        "/a/x": page("/", title="Copy"),
        "/a/xy": page("/", title="Copy"),
        "/a/gone": status(404),
        "/old": redirect("/older"),
        "/older": redirect("/"),
    }
    site = web.site("site.test", routes)
    assert "evcrawl report" in evcrawl.crawl(site.url()).stderr
    before = evcrawl.db.path.read_bytes()
    report = report_of(evcrawl)
    assert evcrawl.db.path.read_bytes() == before

    url = site.url
    tables = tables_of(report)

    def pages(*paths):
        return {"urls": [url(path) for path in paths], "total": len(paths)}

    expected = {
        "broken-link": [[pages("/", "/a/"), url("/a/gone"), '404; link text "link"']],
        "redirect-chain": [[url("/old"), url("/"), "2 redirects", pages("/")]],
        "title-missing": [[url("/ab?q=1/2")]],
        "duplicate-page": [[url("/a/xy"), url("/a/x"), pages("/")]],
    }
    assert {name: tables[name]["rows"] for name in expected} == expected
    assert report["totals"]["outcomes"]["rows"] == [[200, 5], [302, 2], [404, 1]]
    assert report["totals"]["depths"]["rows"] == [[0, 1], [1, 4]]
    assert report["totals"]["uncrawled"]["rows"] == [["scope", 1]]
    assert sum(row[1] for row in report["timeline"]["rows"]) == 8 + len(site.sitemap_guesses)
    sizes = evcrawl.db.value("SELECT total(size) FROM pages")
    assert sum(row[2] for row in report["timeline"]["rows"]) == sizes

    folders = dict(folder_paths(report["folders"]))
    assert (folders[url("/")], folders[url("/a/")], folders[url("/a/x")]) == (
        (8, 1),
        (4, 1),
        (1, 0),
    )
    assert folders[url("/ab?")] == folders[url("/ab?q=1/2")] == (1, 0)

    measures = report["measures"]
    assert measures["findings"]["bowtie"] == evcrawl.run("analyze", "--json").json()["bowtie"]
    single = evcrawl.db.column("SELECT url FROM scores WHERE indegree = 1")
    assert sorted(tables["single-link"]["rows"]) == [[page, url("/")] for page in sorted(single)]
    assert measures["top_pages"]["rows"][0][:2] == [url("/"), "Home"]


def test_a_list_has_its_failed_seeds_and_a_map_of_hosts(web, evcrawl):
    b = web.site("b.test")
    a = web.site("a.test", {"/": page(b.url())})
    # The guess of https fails for the bare name, which is no fault of the site's.
    evcrawl.crawl("-i", "-", input=f"{a.url()}\nb.test:{web.port}\nhttp://dead.test/\n")
    report = report_of(evcrawl)
    assert tables_of(report)["broken-url"]["rows"] == [["http://dead.test/", "dns; a seed"]]
    assert report["totals"]["seeds"]["rows"][0][:2] == [a.url(), 3]
    names = [host["name"] for host in report["host_map"]["hosts"]]
    assert [[names[end] for end in edge] for edge in report["host_map"]["edges"]] == [
        ["a.test", "b.test"]
    ]


def test_a_cut_table_names_a_command_that_gives_every_row(web, evcrawl, tmp_path):
    site = web.site("site.test", default=status(404))
    anchors = "".join(f'<a href="/{n}">{"x" * 3000}</a>' for n in range(1000))
    site.routes["/"] = page(body=anchors)
    evcrawl.crawl(site.url(), "--not-trap", ".", "--db", "my crawl.db")
    report = report_of(evcrawl, "--db", "my crawl.db")
    broken = tables_of(report)["broken-link"]
    assert 0 < len(broken["rows"]) < broken["total"] == 1000
    assert 1_400_000 < sum(len(cell) for row in broken["rows"] for cell in row) < 1_500_000

    def lines_from(command):
        command = re.sub("^evcrawl", str(program_path(plain=True)), command)
        shell = subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True, check=True)
        return shell.stdout.splitlines()

    assert sum(b"(404" in line for line in lines_from(broken["rest"])) == 1000
    for table in report["totals"].values():
        assert table["rest"] is None or len(lines_from(table["rest"])) >= table["total"]


def test_nearly_identical_pages_are_listed_only_with_their_text(web, evcrawl):
    chance = random.Random(1)
    one, other = (
        " ".join("".join(chance.choices("abcdefgh", k=6)) for _ in range(2000)) for _ in range(2)
    )
    routes = {"/a": page(body=one), "/b": page(body=one + " more"), "/c": page(body=other)}
    site = web.site("site.test", {"/": page(*routes), **routes})
    evcrawl.crawl(site.url())
    assert "similar" not in tables_of(report_of(evcrawl))
    evcrawl.crawl("--fresh", "--text")
    similar = tables_of(report_of(evcrawl))["similar"]
    assert similar["rows"] == [[{"urls": [site.url("/a"), site.url("/b")], "total": 2}]]
    assert site.url("/b") in evcrawl.run(*shlex.split(similar["rest"])[1:]).stdout


def test_the_file_holds_its_data_as_json_whatever_the_text(web, evcrawl):
    title = "</script><!--<script>@DATA@ \x1b[31m \u2028"
    site = web.site("site.test", {"/": page(title=title)})
    evcrawl.crawl(site.url())
    evcrawl.run("report", "-o", "out.html")
    file = (evcrawl.folder / "out.html").read_text()
    assert file.count("</script>") == 2 and "\x1b" not in file
    data = json.loads(re.search('type="application/json">(.*?)</script>', file, re.S)[1])
    assert data["measures"]["top_pages"]["rows"][0][1] == evcrawl.db.page(site.url()).title


def test_a_running_crawl_can_be_reported_on(web, evcrawl):
    site = web.site("site.test", {"/": page("/slow"), "/slow": hang()})
    crawl = evcrawl.start_crawl(site.url())
    crawl.wait_until(lambda: "/slow" in site.asked() and evcrawl.db.urls("status = 200"))
    report = report_of(evcrawl)
    assert report["status"]["state"] == "running"
    assert report["totals"]["uncrawled"]["rows"] == [["queued", 1]]


def test_errors_name_their_cause(web, evcrawl):
    assert "does not exist" in evcrawl.run("report", "-o", "r.html", status=1).stderr
    assert not (evcrawl.folder / "r.html").exists()
    evcrawl.crawl(web.site().url())
    assert "is a database" in evcrawl.run("report", "-o", "crawl.db", status=2).stderr
    assert "cannot write" in evcrawl.run("report", "-o", "/dev/full", status=1).stderr
    for name in ["x.csv", "X.XLSX", "x.tsv.gz"]:
        assert "export --table findings" in evcrawl.run("report", "-o", name, status=2).stderr
        assert not (evcrawl.folder / name).exists()
    assert "--json" in evcrawl.run("report", "-o", "x.json", status=2).stderr
    assert "--baseline" in evcrawl.run("report", "--baseline", "none.db", status=1).stderr
    assert "--baseline" in evcrawl.run("report", "--map", "a=b", status=2).stderr


def test_a_baseline_shows_what_is_new_and_what_is_gone(web, evcrawl):
    old = web.site("old.test", {"/": page("/stays", "/mended")}, default=status(404))
    new = web.site("new.test", {"/": page("/stays", "/fresh")}, default=status(404))
    evcrawl.crawl(old.url(), "--db", "old.db")
    evcrawl.crawl(new.url())
    options = ["--baseline", "old.db", "--map", f"{old.url()}={new.url()}"]
    report = report_of(evcrawl, *options)

    def targets(part):
        return sorted(row[1] for row in tables_of(report, part)["broken-link"]["rows"])

    assert targets("new") == [new.url("/fresh")]
    assert targets("gone") == [old.url("/mended")]
    assert targets(None) == [new.url("/fresh"), new.url("/stays")]
    assert "may still be there" not in evcrawl.run("report", *options).stdout
    evcrawl.crawl("--fresh", new.url(), "--max-pages", 1)
    assert "may still be there" in evcrawl.run("report", *options).stdout


def test_each_host_has_its_own_row_and_no_url_loses_its_host(web, evcrawl):
    routes = {f"/{n}": page(title="Twin", body=str(n)) for n in range(9)}
    a = web.site("a.test", {"/": page(*routes, title="A"), **routes})
    twins = {f"/{n}": page(title="Twin", body=f"b{n}") for n in range(2)}
    b = web.site("b.test", {"/": page(*twins, title="B"), **twins})
    evcrawl.crawl(a.url(), b.url(), "--not-trap", ".")
    rows = tables_of(report_of(evcrawl))["title-repeated"]["rows"]
    assert [row[0]["urls"] for row in rows] == [[*map(a.url, routes)], [*map(b.url, twins)]]
    assert f">{a.url('/1')}</a>" in evcrawl.run("report").stdout


def test_a_host_with_two_sites_keeps_the_port_of_each(web, evcrawl):
    routes = {f"/{n}": page("/gone", title=str(n)) for n in range(5)}
    site = web.site("site.test", {"/": page(*routes), **routes}, default=status(404))
    evcrawl.crawl(site.url())
    assert ">/gone</a>" in evcrawl.run("report").stdout
    evcrawl.crawl("--add", web.site("site.test", port=web.new_port()).url())
    assert f">{site.url('/gone')}</a>" in evcrawl.run("report").stdout


def test_a_panel_has_the_totals_and_the_page_with_most(web, evcrawl):
    routes = {
        "/": page("/index", "/gone1", "/loop", "/refused"),
        "/index": page("/gone1", "/gone2", "/gone3", "/gone3", "/refused", title="Index"),
        "/loop": redirect("/loop"),
        "/refused": status(403),
    }
    site = web.site("site.test", routes, default=status(404))
    evcrawl.crawl(site.url())
    text = re.sub("<[^>]*>", "", evcrawl.run("report").stdout)
    spread = "On 2 pages, with 4 targets. /index has most: 3."
    assert f"Broken links 5{spread} With those that a page repeats, there are 6." in text
    tables = tables_of(report_of(evcrawl))
    assert tables["redirect-loop"]["rows"][0][-1]["urls"] == [site.url()]
    assert tables["unchecked-link"]["rows"][0][0]["urls"] == [site.url(), site.url("/index")]
