"""Command lines as people type and paste them."""

import re

import pytest

from harness import page
from harness.program import TOP

SEED = "http://site.test/"
PAGES = [f"/{n}" for n in range(5)]


def test_options_typed_loosely(web, evcrawl):
    site = web.site("site.test", {"/": page(*PAGES)})
    spellings = [
        ["--MAX-PAGES=3"],
        ["--max-pages", " 3 "],
        ["\u2014max\u2011pages", "\u201c3\u201d"],
        ["\u2013\u2013max-pages\u00a03"],
        ["--max-pages", "0,003k"],
        ["--exclude='/[2-9]$'", "--scope", "HOST", "\u2013q"],
    ]
    for words in spellings:
        web.forget_requests()
        evcrawl.crawl(*words, f'"{site.url()}"', "--fresh")
        assert site.pages_asked() == ["/", "/0", "/1"], words
    evcrawl.crawl("--forget=--EXCLUDE")
    assert site.pages_asked() == ["/", *PAGES]


@pytest.mark.parametrize(
    "words", ["--delay 5 ms", "--max-size 1 MB", "--max-pages 10 000", "--check external, assets"]
)
def test_a_value_that_the_shell_split_is_no_seed(dns, evcrawl, words):
    option, value = words.split(maxsplit=1)
    result = evcrawl.crawl(SEED, *words.split(), status=2)
    assert f"{option}: write '{value}' as one word" in result.stderr
    assert dns.queries == []


def test_options_may_stand_before_the_command(evcrawl):
    made = evcrawl.run("--db", "status", "-q", "--pages=1k", "SIMULATE", "--json").json()
    assert made["pages"] == 1000
    assert evcrawl.run("--json", "--db=status", "status").json()["fetched"] == made["crawled"]


def test_a_dash_in_a_query_leaves_a_word_out(web, evcrawl):
    routes = {"/": page("/a", title="heron nest"), "/a": page(title="heron")}
    site = web.site("site.test", routes)
    evcrawl.crawl(site.url())
    assert evcrawl.run("search", "heron", "-nest", "-n5", "--json").json()["url"] == site.url("/a")
    assert evcrawl.run("search", "--json", "--", "nest", "-json").json()["url"] == site.url()


def test_ways_to_ask_for_help(evcrawl):
    expected = evcrawl.run("export", "--help").stdout
    for words in ("help export", "--help export", "export help", "export -h"):
        assert evcrawl.run(*words.split()).stdout == expected, words
    overview = evcrawl.run("--help").stdout
    assert [evcrawl.run(word).stdout for word in ("help", "-h", "-?")] == [overview] * 3
    assert evcrawl.run("-V").stdout == evcrawl.run("--version").stdout != overview


@pytest.mark.parametrize(
    "words, message",
    [
        (["crwal"], "did you mean crawl?"),
        (["help", "stats"], "did you mean status?"),
        ([SEED], "a command is missing"),
        (["--db", "x"], "a command is missing"),
        (["crawl", SEED, "--dealy=1"], "did you mean --delay?"),
        (["crawl", SEED, "-dealy", "1"], "did you mean --delay?"),
        (["crawl", SEED, "--depth", "1"], "did you mean --max-depth?"),
        (["crawl", SEED, "--max-p", "1"], "--max-pages or --max-pages-per-host?"),
        (["crawl", SEED, "--ignore"], "did you mean --exclude or --ignore-robots?"),
        (["crawl", SEED, "--max_pages=3"], "did you mean --max-pages?"),
        (["crawl", SEED, "-include", "a"], "write --include, with two dashes"),
        (["crawl", SEED, "--max-pages", "2 thousand"], "is not a whole number"),
        (["crawl", SEED, "--db=~/a.db"], "write --db ~/FILE"),
        (["crawl", SEED, "--format", "csv"], "it is one of audit, check, diff, export"),
        (["crawl", SEED, "-qz"], "no option -z"),
        (["crawl", SEED, "-uadmin:secret"], "no option -u;"),
        (["crawl", SEED, "--ignore-robots", "false"], "--ignore-robots takes no value"),
        (["crawl", SEED, "--text=no"], "--text takes no value"),
        (["crawl", SEED, "--warc", "--text"], "--warc needs a value"),
        (["crawl", SEED, "--exclude", ""], "--exclude: the value is empty"),
        (["crawl", SEED, "--db="], "--db: the value is empty"),
        (["crawl", SEED, "--user-agent", "\u201cMy", "Bot\u201d"], "typographic quotes"),
        (["crawl", SEED, "--delay", "1,500ms"], "thousands or decimals"),
        (["crawl", SEED, "--max-pages", "1.000"], "thousands or decimals"),
        (["crawl", SEED, "--cookies", "id=secret"], "use --header"),
        (["crawl", SEED, "--cookies", "/dev/null"], "holds no cookie"),
        (["crawl", "-i", "-", "--known-urls", "-"], "only one option can read standard input"),
        (["crawl", "-i", "-"], "standard input holds no URL"),
        (["crawl", "urls.txt"], "read it with -i"),
        (["crawl", "-i", "https://me:secret@site.test/list"], "download it first"),
        (["crawl", SEED, "--db", "-"], "--db: this must be a file"),
        (["crawl", SEED, "--max-pages", "0"], "for no limit leave it out"),
        (["crawl", SEED, "--exclude", "*.pdf"], "this is a regular expression"),
        (["crawl", SEED, "--sitemap", "sitemap.xml"], "give its whole URL"),
        (["export", "graph.csv"], "such as -o FILE"),
        (["search", "parser", "-json"], "write --json for the option"),
        (["status", "site.db"], "unexpected 'site.db'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_unclear_is_refused_by_its_cause(dns, evcrawl, words, message):
    (line,) = evcrawl.run(*words, status=2).stderr.splitlines()
    assert message in line and "secret" not in line
    assert (list(evcrawl.folder.iterdir()), dns.queries) == ([], [])


def test_the_manual_names_every_key_of_status_and_why(web, evcrawl):
    site = web.site("site.test")
    evcrawl.crawl(site.url())
    evcrawl.run("recrawl")
    status = evcrawl.run("status", "--json").json()
    why = evcrawl.run("why", site.url(), "--json").json()
    section = (TOP / "man/evcrawl.1.in").read_text().split(".SH JSON")[1].split(".SH")[0]
    keys = {*status, *status["recrawl"], *why, *why["steps"][0]}
    assert keys - set(re.findall(r"\w+", section)) == set()


def test_the_seed_with_a_password_need_not_come_first(web, evcrawl):
    site = web.site("site.test")
    evcrawl.crawl(site.url("/a"), site.url("/b").replace("//", "//me:pw@"), site.url("/a"))
    assert {request.headers.get("authorization") for request in site.requests} == {"Basic bWU6cHc="}


def test_quotes_and_an_equals_sign_before_a_path(evcrawl):
    evcrawl.run("simulate", "--pages", 50, "--db=a.db")
    evcrawl.run("export", "--db", "'a.db'", "-o=a.csv")
    assert (evcrawl.folder / "a.csv").read_text().startswith("source,target")
