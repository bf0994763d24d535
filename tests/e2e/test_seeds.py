"""Seeds as people type them and lists as people bring them."""

import gzip
import io
import subprocess
import zipfile

import pytest

from harness import page

LISTS = {
    "typed": "# mine\n\n{a}\n  {b}  \n{a}",
    "tranco": "1,{a}\r\n2,{b}\r\n",
    "majestic": "GlobalRank,TldRank,Domain,TLD,RefSubNets\n1,1,{a},test,9\n2,2,{b},test,8\n",
    "crux": "origin,rank\nhttps://{a},1000\nhttps://{b},1000\n",
    "radar": 'rank,domain,categories\n1,{a},"News;Arts, crafts"\n2,{b},\n',
    "one column": "domain\n{a}\n{b}\n",
    "spreadsheet": '\ufeffSites;;\r\n;;\r\nName;WEBSITE;Mail\r\n"A;";{a};x@c.test\r\nB;{b};\r\n',
    "error cells": "#N/A,{a}\n#3,c.test\n#REF!,{b}\n",
    "quoted lines": 'Note,URL\n"two\nlines, c.test",{a}\n,{b}\n',
    "old line ends": "Sites\r{a} # first\r{b}",
    "no header, URLs first": "https://{a}/,Home page\nhttps://{b}/,Shop\n",
    "copied from a program": "https://{a}/,\nhttps://{b}/\n",
    "tabs": "Name\tAddress\nA\thttps://{a}/\nB\thttps://{b}/\n",
}


@pytest.fixture
def crawl_list(web, evcrawl, authority):
    """Crawls through the proxy, so that bare domains have their default ports."""
    for host in ("a.test", "b.test"):
        web.site(host, tls=True)

    def crawl(*args, **run):
        return evcrawl.crawl(*args, "--proxy", web.proxy, "--cacert", authority.certificate, **run)

    return crawl


@pytest.mark.parametrize("pack", [bytes, gzip.compress], ids=["plain", "gzip"])
@pytest.mark.parametrize("form", LISTS)
def test_forms_of_list(evcrawl, crawl_list, form, pack):
    contents = LISTS[form].format(a="a.test", b="B.test").encode()
    crawl_list("-i", evcrawl.file("list", pack(contents)))
    both = {"https://a.test/", "https://b.test/"}
    assert evcrawl.db.urls() == evcrawl.db.urls("status = 200 AND depth = 0") == both


def test_bad_lines_are_reported_and_skipped(evcrawl, crawl_list):
    result = crawl_list("-i", "-", input="a.test\nhttp://[oops\nftp://c.test/\nb.test\n")
    assert evcrawl.db.urls() == {"https://a.test/", "https://b.test/"}
    assert "[oops" in result.stderr and "ftp" in result.stderr


@pytest.mark.parametrize(
    "contents, cause",
    [
        ("http://a.test/x,1\nhttp://b.test/y,2\n", "has a ',' in every line"),
        ("http://a.test/x,http://b.test/y\n", "several columns"),
        ("# mine\n- a.test\n", "in line 2, '- a.test' is not a URL"),
        ("http://a.test/ my shop\n", "put a '#' before a remark"),
        ("{\\rtf1\na.test\\\n}", "rich text"),
    ],
)
def test_an_unclear_list_is_refused_by_its_cause(evcrawl, contents, cause):
    assert cause in evcrawl.crawl("-i", evcrawl.file("list", contents), status=2).stderr
    assert not evcrawl.db.path.exists()


@pytest.mark.parametrize(
    "contents, paths",
    [
        ("url\n{0}/x,1\n{0}/y,2\n", ["/x,1", "/y,2"]),
        ("url,other\n{0}/x,1\n{0}/y,2\n", ["/x", "/y"]),
        ("{0}/\n{0}/x,1\n{0}/my file;2\n", ["/", "/x,1", "/my%20file;2"]),
    ],
)
def test_a_comma_may_be_part_of_a_url(web, evcrawl, contents, paths):
    site = web.site("site.test")
    evcrawl.crawl("-i", evcrawl.file("list", contents.format(site.url(""))))
    assert site.pages_asked() == paths


def test_endless_empty_lines_do_not_hold_up_the_crawl(web, evcrawl):
    site = web.site("site.test")
    script = 'echo "$0"; exec yes ""'
    with subprocess.Popen(["sh", "-c", script, site.url()], stdout=subprocess.PIPE) as lines:
        crawl = evcrawl.start_crawl("-i", "-", stdin=lines.stdout)
        crawl.wait_until(site.pages_asked)
        crawl.stop()


def test_a_zip_is_named_for_what_it_is(evcrawl):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as file:
        file.writestr("top-1m.csv", "1,a.test\r\n")
    result = evcrawl.crawl("-i", evcrawl.file("top", archive.getvalue()).name, status=2)
    assert "zip" in result.stderr
    assert not evcrawl.db.path.exists()


def test_a_bare_domain_is_tried_over_https_first(web, evcrawl, authority):
    site = web.site("site.test", tls=True)
    evcrawl.crawl(f"site.test:{site.port}", "--cacert", authority.certificate)
    assert evcrawl.db.urls() == evcrawl.db.urls("status = 200") == site.urls("/")


@pytest.mark.parametrize("typed", [True, False])
def test_a_bare_domain_falls_back_to_http(web, evcrawl, typed):
    site = web.site("site.test", {"/": page("/a")})
    bare = f"site.test:{site.port}"
    result = evcrawl.crawl(*([bare] if typed else ["-i", evcrawl.file("list", bare)]))
    assert ("tried over http too" in result.stderr) == typed
    assert evcrawl.db.urls("status = 200") == site.urls("/", "/a")
    assert evcrawl.db.page(site.url("/a")).depth == 1


def test_a_typed_https_never_falls_back(web, evcrawl):
    site = web.site("site.test")
    evcrawl.crawl(f"https://site.test:{site.port}/", status=1)
    assert site.asked() == []


def test_a_pipe_is_crawled_as_it_comes_and_a_late_seed_widens_the_scope(web, evcrawl):
    late = web.site("late.test")
    early = web.site("early.test", {"/": page(late.url("/linked"))})
    crawl = evcrawl.start_crawl("-i", "-", stdin=subprocess.PIPE, text=True)
    with crawl.process.stdin as pipe:
        print(early.url(), file=pipe, flush=True)
        crawl.wait_until(lambda: early.pages_asked() and evcrawl.db.urls("reason = 'scope'"))
        print(late.url(), file=pipe)
    crawl.wait()
    assert sorted(late.pages_asked()) == ["/", "/linked"]


def test_a_resume_says_that_a_stream_was_left_unread(web, evcrawl):
    site = web.site("site.test")
    crawl = evcrawl.start_crawl("-i", "-", stdin=subprocess.PIPE, text=True)
    with crawl.process.stdin as pipe:
        print(site.url(), file=pipe, flush=True)
        crawl.wait_until(lambda: site.pages_asked() and evcrawl.db.urls("status = 200"))
        crawl.stop()
    assert "standard input" in evcrawl.crawl().stderr


def test_a_list_is_finished_after_a_kill(web, evcrawl):
    web.site("*.test")
    urls = {f"http://h{n}.test:{web.port}/" for n in range(600)}
    seeds = evcrawl.file("list", "\n".join(urls))
    crawl = evcrawl.start_crawl("-i", seeds, "--ip-delay", "10ms")
    crawl.wait_until(lambda: web.requests and evcrawl.db.urls())
    crawl.kill()
    evcrawl.crawl("-i", seeds, "--ip-delay", "0")
    assert evcrawl.db.urls() == evcrawl.db.urls("status = 200") == urls
