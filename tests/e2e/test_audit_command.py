"""evcrawl audit and evcrawl check: their formats, and the files that accept faults."""

import json
import re

import pytest
import sarif_om
from junitparser import JUnitXml

from harness import html, page, status

HOSTILE = '"]]></failure>&amp;%0A::error::x\x1b[2J {0} [a](1)'


@pytest.fixture
def site(web):
    """Twelve pages share a footer with a dead link. /1 and /2 have their own as well."""
    footer = '<footer><a href="/imprint">Imprint</a></footer>'
    routes = {f"/{n}": page(title=f"Page {n}", body=footer) for n in range(1, 13)}
    routes["/1"] = page("/gone", title="Page 1", body=footer)
    routes["/2"] = page("/gone", "/café", "/a|b[1]", body=footer)
    return web.site("site.test", {"/": page(*routes, title="Home"), **routes}, default=status(404))


@pytest.fixture
def crawled(site, evcrawl):
    evcrawl.crawl(site.url(), "--not-trap", ".")
    return site


def check(evcrawl, *args, **run):
    return evcrawl.run("check", "--delay", 0, "--allow-private", "--not-trap", ".", *args, **run)


def found(result, site):
    """Each entry as (rule, page, target, count), with paths for URLs."""

    def path(url):
        return url and url.removeprefix(site.url(""))

    entries = result.json()["findings"]
    return [(e["rule"], path(e["url"]), path(e["target"]), e["count"]) for e in entries]


def test_a_template_s_fault_is_folded_and_the_worst_page_comes_first(crawled, evcrawl):
    result = evcrawl.run("audit", "--format", "json")
    assert found(result, crawled) == [
        ("broken-link", "/1", "/imprint", 12),
        ("broken-link", "/2", "/a|b[1]", 1),
        ("broken-link", "/2", "/caf%C3%A9", 1),
        ("broken-link", "/2", "/gone", 1),
        ("broken-link", "/1", "/gone", 1),
        ("title-missing", "/2", None, 1),
    ]
    assert len(result.json()["findings"][0]["pages"]) == 12
    assert result.json()["summary"]["errors"] == 16

    text = evcrawl.run("audit").stdout
    assert text.count("/imprint") == 1 and "On 12 pages" in text
    assert f"{crawled.url('/2')}: 3 errors, 1 warning" in text
    assert re.search(r"Not run:\n.*broken-asset.*\n.*--check assets", text)


def test_all_gives_the_rows_of_the_views(crawled, evcrawl):
    audit = evcrawl.run("audit", "--json", "--all").json()
    for view, columns in [
        ("findings", ["rule", "severity", "url", "target", "detail"]),
        ("checks", ["rule", "severity", "state", "findings", "why"]),
    ]:
        rows = [tuple(row[column] for column in columns) for row in audit[view]]
        expected = evcrawl.db.query(f"SELECT {', '.join(columns)} FROM {view}")
        assert sorted(rows, key=str) == sorted(expected, key=str)


@pytest.mark.parametrize(
    "options, exit_status",
    [
        ([], 0),
        (["--fail-on", "Errors"], 3),
        (["--fail-on", "warning"], 3),
        (["--fail-on", "loops,title-repeated"], 0),
        (["--fail-on", "title-missing", "--only", "loops"], 3),
        (["--fail-on", "broken-asset"], 1),
        (["--fail-on", "title-mising"], 2),
    ],
)
def test_fail_on_takes_severities_and_rules(crawled, evcrawl, options, exit_status):
    said = evcrawl.run("audit", *options, status=exit_status).stderr
    assert ("did you mean title-missing" in said) == (exit_status == 2)


def test_an_audit_of_a_site_that_was_not_seen_does_not_pass(web, evcrawl):
    refusing = web.site("refusing.test", default=status(403))
    evcrawl.crawl(refusing.url(), status=1)
    evcrawl.run("audit", "--fail-on", "error", status=1)
    shell = web.site("site.test", {"/": html('<div id="root"></div><script>go()</script>')})
    assert "empty shell" in check(evcrawl, shell.url(), status=1).stdout.splitlines()[0]
    junit = JUnitXml.fromstring(check(evcrawl, shell.url(), "--format", "junit", status=1).output)
    assert sum(suite.errors for suite in junit) == 1


@pytest.fixture
def hostile(site, evcrawl):
    site.routes["/3"] = page(title="3", body=f'<a href="/x">{HOSTILE.replace("<", "&lt;")}</a>')
    site.routes["/a|b[1]"] = html("<p>no title")
    evcrawl.crawl(site.url(), "--not-trap", ".")
    return site


def test_junit_is_read_back(hostile, evcrawl):
    evcrawl.run("audit", "--format", "junit", "-o", "audit.xml")
    suites = {suite.name: suite for suite in JUnitXml.fromfile(str(evcrawl.folder / "audit.xml"))}
    for suite in suites.values():
        stated = suite.tests, suite.failures, suite.skipped
        suite.update_statistics()
        assert stated == (suite.tests, suite.failures, suite.skipped)
    messages = [case.result[0].message for case in suites["broken-link"]]
    assert len(messages) == 5 and "11 pages in all" in messages[0]
    assert any("]]></failure>&" in message for message in messages)
    assert "--check assets" in next(iter(suites["broken-asset"])).result[0].message
    assert (suites["redirect-loop"].tests, suites["redirect-loop"].skipped) == (1, 0)


def test_sarif_is_read_back(hostile, evcrawl):
    def build(kind, data):
        """sarif_om refuses a property that the standard lacks, and a required one missing."""
        names = {re.sub("([A-Z])", r"_\1", key).lower(): value for key, value in data.items()}
        return kind(**{key.replace("$schema", "schema_uri"): value for key, value in names.items()})

    log = build(sarif_om.SarifLog, evcrawl.run("audit", "--format", "sarif").json())
    run = build(sarif_om.Run, log.runs[0])
    driver = build(sarif_om.ToolComponent, run.tool["driver"])
    rules = [build(sarif_om.ReportingDescriptor, rule) for rule in driver.rules]
    results = [build(sarif_om.Result, result) for result in run.results]
    assert all(rules[result.rule_index].id == result.rule_id for result in results)
    assert [result.level for result in results] == ["error"] * 5 + ["warning"] * 2
    assert (results[0].occurrence_count, len(results[0].related_locations)) == (11, 10)
    place = build(sarif_om.Location, results[-1].locations[0]).physical_location
    assert place["artifactLocation"]["uri"] == hostile.url("/a%7Cb%5B1%5D")
    invocation = build(sarif_om.Invocation, run.invocations[0])
    notes = [build(sarif_om.Notification, n) for n in invocation.tool_execution_notifications]
    assert any("broken-asset is not-run" in note.message["text"] for note in notes)


def test_crawled_text_cannot_drive_a_workflow_or_a_terminal(hostile, evcrawl):
    lines = evcrawl.run("audit", "--format", "github").stdout.splitlines()
    kinds = [re.match("::(error|warning|notice) title=[^:,]+::", line)[1] for line in lines]
    assert (kinds.count("error"), kinds.count("warning")) == (5, 2) and "notice" in kinds
    assert any("%250A::error::x" in line for line in lines)
    assert "\x1b" not in "".join(lines) + evcrawl.run("audit").stdout


@pytest.mark.parametrize(
    "entries, left",
    [
        ("broken-link", {"title-missing"}),
        ("broken-link\xa0/*\xa0", {"title-missing"}),
        ("/2", {"/imprint", "/gone"}),
        ("Broken-Link: /imprint  # later\n\n/café\n*|*", {"/gone", "title-missing"}),
        ("broken-link,{host}/*\ntitle-missing\t{site}/2", set()),
        ("*/g*e\n*/imprint", {"/caf%C3%A9", "/a|b[1]", "title-missing"}),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_an_ignore_file_takes_rules_and_patterns(crawled, evcrawl, entries, left, encoding):
    text = entries.format(site=crawled.url(""), host=crawled.url("")[len("http://") :].upper())
    file = evcrawl.file("ignore", f"# accepted\n{text}\n".replace("\n", "\r\n").encode(encoding))
    result = evcrawl.run("audit", "--json", "--ignore-file", file)
    assert {target or rule for rule, _, target, _ in found(result, crawled)} == left
    assert result.stderr == ""


def test_an_entry_that_matches_nothing_is_reported(crawled, evcrawl):
    lines = ["*", "/gone", "/mended", "title-missing /1", "redirect-loop", "broken-asset"]
    file = evcrawl.file("ignore", "\n".join(lines))
    said = evcrawl.run("audit", "--ignore-file", file, "--fail-on", "note").stderr
    assert re.findall(r"line (\d): (.*) matches nothing", said) == [
        ("3", "/mended"),
        ("4", "title-missing /1"),
        ("5", "redirect-loop"),
    ]
    said = evcrawl.run("audit", "--ignore-file", evcrawl.file("long", "/mended\n" * 500)).stderr
    assert said.count("matches nothing") == 100 and "500 in all" in said


@pytest.mark.parametrize(
    "text, cause",
    [
        ("broken-lnk", "none of the rules"),
        ("/a because it is old", "begin a comment with #"),
        (r"^https://a\.test/", "no regular expression"),
        ("/*\n" * 1001, "at most 1000"),
    ],
)
def test_a_bad_ignore_file_is_refused_before_the_crawl(site, evcrawl, text, cause):
    said = check(evcrawl, site.url(), "--ignore-file", evcrawl.file("i", text), status=2).stderr
    assert cause in said and "line " in said and site.asked() == []


def test_a_baseline_counts_only_new_faults_even_at_another_address(web, crawled, evcrawl):
    check(evcrawl, crawled.url(), "--db", "crawl.db", status=3)
    known = evcrawl.db.value("SELECT count(*) FROM findings")
    check(evcrawl, crawled.url(), "--baseline", "crawl.db")
    routes = {**crawled.routes, "/gone": status(410), "/3": page("/gone", title="Page 3")}
    preview = web.site("preview.test", routes, default=status(404))
    options = ["--json", "--baseline", "crawl.db", "--map", f"{crawled.url()}={preview.url()}"]
    result = check(evcrawl, preview.url(), *options, status=3)
    assert found(result, preview) == [("broken-link", "/3", "/gone", 1)]
    assert result.json()["summary"]["in_baseline"] == known - 1 > 16  # /3 has lost its footer
    assert "--baseline" in evcrawl.run("audit", "--baseline", "absent.db", status=1).stderr


def test_check_asks_for_assets_and_leaves_a_file_only_if_told(web, evcrawl):
    outside = web.site("other.test", default=status(404))
    routes = {"/": page(outside.url(), title="Home", body='<img src="/logo.png">')}
    site = web.site("site.test", {**routes, "/logo.png": status(404)})
    before = set(evcrawl.folder.iterdir())
    assert "/logo.png" in check(evcrawl, site.url(), status=3).stdout
    assert set(evcrawl.folder.iterdir()) == before and outside.asked() == []
    check(evcrawl, site.url(), "--fail-on", "none", "--db", "crawl.db")

    site.routes["/logo.png"] = status(200)
    check(evcrawl, site.url(), "--db", "crawl.db")
    assert evcrawl.db.outcome(site.url("/logo.png")) == ("fetched", 200)
    both = check(evcrawl, site.url(), "--check", "external", "--json", status=3).json()
    states = {row["rule"]: row["state"] for row in both["checks"]}
    assert (states["broken-link"], states["broken-asset"]) == ("failed", "passed")


def test_check_of_a_dead_site_fails_with_its_cause(evcrawl):
    assert "dns" in check(evcrawl, "http://absent.test/", status=1).stderr
    assert "name the site" in check(evcrawl, status=2).stderr


def test_one_file_of_options_serves_every_command(site, evcrawl):
    lines = [
        "# the project",
        f"url = {site.url()}",
        "--delay 0",
        "  Allow_Private",
        "not-trap: .   # no traps here",
        "exclude =\xa0" + r'"/(2|\d\d)$"',
        "--user-agent='our #1 \"bot\"'",
        "max-pages = 1",
        "format json",
        "-q",
    ]
    file = evcrawl.file("evcrawl.conf", "\ufeff" + "\r\n".join(lines))
    assert evcrawl.run("crawl", "--config", file, "--max-pages", 100).stderr == ""
    assert site.requests[0].headers["user-agent"] == 'our #1 "bot"'
    assert "/9" in site.asked() and not {"/2", "/12"} & set(site.asked())
    audit = json.loads(evcrawl.run("audit", "--config", file).stdout)
    assert audit["summary"]["errors"] == 9
    assert check(evcrawl, "--config", file).json()["summary"]["errors"] == 0
    evcrawl.run("recrawl", "--config", file)


@pytest.mark.parametrize(
    "line, cause",
    [
        ("dealy = 1s", "--delay"),
        ("delay", "needs a value"),
        ("ignore-robots = false", "takes no value"),
        ('exclude "/a', "not closed"),
        ("config other.conf", "cannot name another"),
        ("= 1", "expected an option"),
    ],
)
def test_a_bad_line_of_options_is_named(evcrawl, line, cause):
    file = evcrawl.file("bad.conf", f"\n{line}\n")
    said = evcrawl.run("crawl", "--config", file, "http://site.test/", status=2).stderr
    assert cause in said and "line 2" in said
