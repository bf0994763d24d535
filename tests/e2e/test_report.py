"""The report's data and its file. test_browser.py looks at what is drawn."""

import json
import random
import re
import shlex
import subprocess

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
    assert {name: table["rows"] for name, table in report["faults"].items() if table["total"]} == {
        "broken": [[url("/a/gone"), 404, 2, [[url("/"), "link"], [url("/a/"), "link"]]]],
        "chains": [[url("/old"), 2, url("/"), 200]],
        "untitled": [[url("/ab?q=1/2")]],
        "copies": [[2, [[url("/a/x")], [url("/a/xy")]]]],
    }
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
    assert sorted(measures["single_link"]["rows"]) == [[page, url("/")] for page in sorted(single)]
    assert measures["top_pages"]["rows"][0][:2] == [url("/"), "Home"]


def test_a_list_has_its_failed_seeds_and_a_map_of_hosts(web, evcrawl):
    b = web.site("b.test")
    a = web.site("a.test", {"/": page(b.url())})
    # The guess of https fails for the bare name, which is no fault of the site's.
    evcrawl.crawl("-i", "-", input=f"{a.url()}\nb.test:{web.port}\nhttp://dead.test/\n")
    report = report_of(evcrawl)
    assert report["faults"]["seeds"]["rows"] == [["http://dead.test/", "dns"]]
    assert report["totals"]["seeds"]["rows"][0][:2] == [a.url(), 3]
    names = [host["name"] for host in report["host_map"]["hosts"]]
    assert [[names[end] for end in edge] for edge in report["host_map"]["edges"]] == [
        ["a.test", "b.test"]
    ]


def test_a_cut_table_names_a_command_that_gives_every_row(web, evcrawl, tmp_path):
    site = web.site("site.test", default=status(404))
    anchors = "".join(f'<a href="/{n}">{"&lt;" * 3000}</a>' for n in range(200))
    site.routes["/"] = page(body=anchors)
    evcrawl.crawl(site.url(), "--not-trap", ".", "--db", "my crawl.db")
    report = report_of(evcrawl, "--db", "my crawl.db")
    broken = report["faults"]["broken"]
    assert 0 < len(broken["rows"]) < broken["total"] == 200
    assert len(evcrawl.run("report", "--db", "my crawl.db").output) < 400_000

    def lines_from(command):
        command = re.sub("^evcrawl", str(program_path(plain=True)), command)
        shell = subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True, check=True)
        return shell.stdout.splitlines()

    assert len(lines_from(broken["rest"])) == 1 + 200
    for table in [*report["faults"].values(), *report["totals"].values()]:
        assert table["rest"] is None or len(lines_from(table["rest"])) >= table["total"]


def test_nearly_identical_pages_are_listed_only_with_their_text(web, evcrawl):
    chance = random.Random(1)
    one, other = (
        " ".join("".join(chance.choices("abcdefgh", k=6)) for _ in range(2000)) for _ in range(2)
    )
    routes = {"/a": page(body=one), "/b": page(body=one + " more"), "/c": page(body=other)}
    site = web.site("site.test", {"/": page(*routes), **routes})
    evcrawl.crawl(site.url())
    assert "similar" not in report_of(evcrawl)["faults"]
    evcrawl.crawl("--fresh", "--text")
    similar = report_of(evcrawl)["faults"]["similar"]
    assert similar["rows"] == [[2, [[site.url("/a")], [site.url("/b")]]]]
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
