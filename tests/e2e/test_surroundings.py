"""Odd paths, other locales, and standard streams that are closed or full."""

import os
import re
import signal
import subprocess

import pytest

from harness import page

NAMES = ["my files (2)", "café 서울", "a?mode=ro#b", "100%41%s", "-x", "file:a", os.fsdecode(b"\xe9")]
DATE = re.compile(r"\d+-\d+-\d+T[\d:]+Z")
COOKIE = "site.test\tFALSE\t/\tFALSE\t0\tk\tv\n"

# Each prints a result on standard output.
PRINTERS = [
    ["--help"],
    ["--version"],
    ["crawl", "--help"],
    ["status"],
    ["why", "{url}"],
    ["export"],
    ["export", "--table", "pages"],
    ["analyze"],
    ["report"],
    ["search", "café"],
    ["simulate", "--pages", "50", "--json", "--db", "{new}"],
]


def make_site(web, **options):
    routes = {
        "/": page("/I", "http://İ.test/", title="ISTANBUL café", body="<DIV>TITLE 1.5</DIV>"),
        "/I": '<TITLE>ırmak</TITLE><A HREF="/">İzmir</A><IFRAME SRC="/"></IFRAME>',
    }
    return web.site("site.test", routes, **options)


@pytest.mark.parametrize("name", NAMES, ids=ascii)
def test_any_name_serves_for_every_path(web, evcrawl, authority, name):
    site = make_site(web, tls=True)
    given = {
        ".seeds": site.url(),
        ".known": site.url("/known"),
        ".jar": COOKIE,
        ".pem": authority.certificate.read_text(),
        ".pool": "café,2,drinks",
        ".edges": "1 2",
    }
    for ending, contents in given.items():
        evcrawl.file(name + ending, contents)

    def run(line):
        return evcrawl.run(*(name + word if word[0] == "." else word for word in line.split()))

    files = "-i .seeds --known-urls .known --cookies .jar --cacert .pem --warc .warc.gz --db .db"
    run(f"crawl --allow-private --delay 0 {files}")
    assert {request.headers.get("cookie") for request in site.requests[1:]} == {"k=v"}
    run("recrawl --all --db .db --cookies .jar")
    assert run("status --json --db .db").json()["fetched"] == 3
    assert run("search café --keywords .pool --json --db .db").json()["category"] == "drinks"
    run("export -o .csv --node-file .nodes --db .db")
    run("report -o .html --db .db")
    run("analyze --edges .edges --db .imported")
    run("merge -o .merged -- .db .imported")
    made = {".db", ".csv", ".nodes", ".html", ".imported", ".merged", ".warc.gz"}
    files = os.listdir(evcrawl.folder)
    assert made <= {file.removeprefix(name) for file in files}
    assert [file for file in files if not file.startswith(name)] == []


@pytest.fixture(scope="module")
def locales(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locales")
    for name, charset in (("de_DE", "ISO-8859-1"), ("tr_TR", "ISO-8859-9")):
        subprocess.run(["localedef", "-i", name, "-f", charset, folder / name], check=True)
    return folder


def test_every_locale_gives_the_same_results(web, evcrawl, locales):
    site = make_site(web)
    pages = "SELECT url, state, title, depth FROM pages ORDER BY url"

    def results(locale, charset):
        env = {"LOCPATH": str(locales), "LC_ALL": locale}
        shown = subprocess.run(["locale", "charmap"], env=env, capture_output=True, text=True)
        assert shown.stdout.strip() == charset
        # glibc's newlocale() leaks its copy of LOCPATH, which a sanitizer would report.
        how = {"env": env, "plain": True}
        cafe = os.fsdecode("café".encode("utf-8" if locale == "C" else charset))
        evcrawl.crawl(site.url(), "--fresh", "--text", "--timeout", "10.5 MIN", **how)
        commands = [
            ["analyze", "--json"],
            ["export", "--format", "GRAPHML"],
            ["why", site.url("/I")],
            ["search", "--json", "--weight", "TITLE=1.5", "istanbul", cafe],
            ["search", "--json", "IRMAK"],
        ]
        outputs = [evcrawl.run(*words, **how).stdout for words in commands]
        return [evcrawl.db.query(pages), *(DATE.sub("", output) for output in outputs)]

    expected = results("C", "ANSI_X3.4-1968")
    assert "ISTANBUL café" in expected[4]
    assert results("de_DE", "ISO-8859-1") == expected
    assert results("tr_TR", "ISO-8859-9") == expected


def printers(web, evcrawl):
    site = make_site(web)
    evcrawl.crawl(site.url())
    return [[word.format(url=site.url(), new="new.db") for word in words] for words in PRINTERS]


def redirected(redirection):
    return ["sh", "-c", f'exec "$@" {redirection}', "sh"]


@pytest.mark.parametrize(
    "redirection, cause", [(">/dev/full", "No space left"), (">&-", "Bad file descriptor")]
)
def test_a_result_that_cannot_be_written_is_a_failure(web, evcrawl, redirection, cause):
    for words in printers(web, evcrawl):
        assert cause in evcrawl.run(*words, under=redirected(redirection), status=1).stderr, words
    assert evcrawl.db.value("PRAGMA integrity_check") == "ok"


@pytest.fixture
def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


def test_a_closed_pipe_ends_a_command_in_silence(web, evcrawl, closed_pipe):
    for words in printers(web, evcrawl):
        result = evcrawl.run(*words, stdout=closed_pipe, status=-signal.SIGPIPE)
        assert "evcrawl:" not in result.stderr, words


@pytest.mark.parametrize("redirection", ["<&- >&- 2>&-", ">/dev/full 2>&1", ""])
def test_work_is_done_though_nobody_reads_the_messages(web, evcrawl, closed_pipe, redirection):
    site = make_site(web)
    how = {"under": redirected(redirection), "stderr": closed_pipe}
    evcrawl.crawl("-i", evcrawl.file("list", f"{site.url()}\nno URL\n"), **how)
    evcrawl.run("recrawl", "--all", **how)
    evcrawl.run("merge", "-o", "all.db", "crawl.db", **how)
    evcrawl.run("export", "-o", "graph.csv", "--db", "all.db", **how)
    evcrawl.run("report", "-o", "report.html", **how)
    evcrawl.run("simulate", "--pages", 50, "--db", "model.db", **how)
    assert evcrawl.db.value("PRAGMA integrity_check") == "ok"
    assert len((evcrawl.folder / "graph.csv").read_text().splitlines()) == 3


def test_a_closed_standard_input_is_named(evcrawl):
    for words in (["crawl", "-i"], ["analyze", "--edges"], ["search", "a", "--keywords"]):
        result = evcrawl.run(*words, "-", under=redirected("<&-"), status=2)
        assert "cannot read standard input" in result.stderr
        assert os.listdir(evcrawl.folder) == [], words
