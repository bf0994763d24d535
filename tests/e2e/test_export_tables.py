"""`export --table`. The program has its own faster code for `pages` and `links`: these tests are
what keeps it equal to the views."""

import csv
import io
import json
import random
import sqlite3
from contextlib import closing

import pytest

from harness import hang, html, page, redirect, status, text

ORDERS = {"pages": "url", "links": "source, ordinal"}


def exported(evcrawl, view):
    lines = evcrawl.run("export", "--table", view, "--json").output.splitlines()
    return [list(json.loads(line).items()) for line in lines]


def assert_equals_view(evcrawl, view):
    width = evcrawl.db.value("SELECT count(*) FROM pragma_table_info(?)", view)
    order = ORDERS.get(view, ", ".join(str(column + 1) for column in range(width)))
    rows = evcrawl.db.rows(f"SELECT * FROM {view} ORDER BY {order}")
    assert exported(evcrawl, view) == [list(vars(row).items()) for row in rows], view


def alter(evcrawl, sql, rows=((),)):
    with closing(sqlite3.connect(evcrawl.db.path)) as database, database:
        database.executemany(sql, rows)


def crawl_a_bit_of_everything(web, evcrawl):
    other = web.site("other.test", {"/": page("/held", "/back")})
    start = f"""<title>"Start", 한글</title><link rel=canonical href=/><img src=/picture>
        <link rel=alternate hreflang=fr href=/fr><meta http-equiv=refresh content="9; url=/twin-b">
        <header><a href=/twin-b>=b</a></header><nav><a href=/twin-a rel="me nofollow">a\\</a></nav>
        <aside><a href=/twin-a></a></aside><footer><a href=/twin-longer>"c"</a></footer>
        <iframe src=/moved></iframe><a href=/gone>gone</a><a href=/notes>notes</a>
        <a href={other.url()}>other</a><a href=http://far.example.org/>far</a>
        <a href=http://site.test:{web.dead_port()}/>dead</a>"""
    twin = page("/", title="Twin")
    routes = {
        "/": html(start),
        "/twin-a": twin,
        "/twin-b": twin,
        "/twin-longer": twin,
        "/moved": redirect("/hidden"),
        "/hidden": page(head="<meta name=robots content=noindex>"),
        "/gone": status(404),
        "/notes": text("notes"),
    }
    site = web.site(routes=routes)
    site.routes["/map.xml"] = html(
        '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">'
        f'<url><loc>{site.url("/listed")}</loc></url></urlset>',
        type="application/xml",
    )
    evcrawl.crawl(site.url(), other.url(), "--sitemap", site.url("/map.xml"), "--check", "assets")


def test_every_public_view_is_exported_as_sqlite_gives_it(web, evcrawl):
    crawl_a_bit_of_everything(web, evcrawl)
    evcrawl.run("analyze")
    assert len(set(evcrawl.db.column("SELECT kind FROM links"))) == 7
    assert len(set(evcrawl.db.column("SELECT region FROM links"))) == 5
    for column in ("duplicate_of", "noindex", "in_sitemap", "reason"):
        assert len(set(evcrawl.db.column(f"SELECT {column} FROM pages"))) > 1

    views = evcrawl.db.column("SELECT name FROM sqlite_schema WHERE type = 'view'")
    public = [view for view in views if view.endswith("s")]
    assert {"pages", "links", "hosts", "host_links", "scores"} <= set(public)
    for view in public:
        assert_equals_view(evcrawl, view)


def test_pages_in_every_state_and_at_any_time(web, evcrawl):
    evcrawl.run("simulate", "--pages", 3000)
    chance = random.Random(1)
    midnight = 1_798_761_600_000_000
    times = [midnight + offset for offset in range(-520, -480)]
    times += [chance.randrange(4 * 10**15) for _ in range(1500)]
    alter(evcrawl, "UPDATE response SET fetched_at = ?2 WHERE id = ?1", enumerate(times, 1))
    alter(evcrawl, "UPDATE response SET fingerprint = id % 700 - 5, precedence = id % 2")
    alter(evcrawl, "UPDATE url SET state = id % 4, reason = iif(id % 3, 'timeout', NULL)")
    alter(evcrawl, "UPDATE host SET reason = 'errors'")
    assert_equals_view(evcrawl, "pages")


@pytest.mark.parametrize("pages, padding", [(1000, 20_000), (60_000, 200)])
def test_more_text_than_fits_in_memory(evcrawl, pages, padding):
    evcrawl.run("simulate", "--pages", pages, "--min-out-degree", 3)
    alter(evcrawl, "UPDATE url SET url = url || printf('%.*c', ?, 'x')", [[padding]])
    alter(evcrawl, "DELETE FROM link_list WHERE id % 20")
    assert_equals_view(evcrawl, "links")
    written = evcrawl.run("export", "--table", "pages").stdout.splitlines()[1:]
    expected = evcrawl.db.column("SELECT id || ',' || url || ',' FROM pages ORDER BY url")
    assert all(line.startswith(start) for line, start in zip(written, expected, strict=True))

    nowhere = {"TMPDIR": str(evcrawl.folder / "absent")}
    for options in (["--table", "links"], ["--nodes", "all"]):
        result = evcrawl.run("export", "-o", "out.csv", *options, env=nowhere, status=1)
        assert "temporary file" in result.stderr and "TMPDIR" in result.stderr
        assert not (evcrawl.folder / "out.csv").exists()


def test_more_attributes_than_fit_in_memory_stay_with_their_nodes(evcrawl):
    evcrawl.run("simulate", "--pages", 3000, "--min-out-degree", 3)
    alter(evcrawl, "UPDATE url SET url = 'http://other.invalid/' || (id * 7919 % 3001)")
    titles = "SELECT id, printf('%.*c%d', id * 12, 'x', id) FROM response WHERE id % 5"
    alter(evcrawl, f"REPLACE INTO page_title (id, title) {titles}")
    evcrawl.run("analyze", "--sources", 1)
    evcrawl.run("export", "--json", "--node-file", "nodes")
    lines = (evcrawl.folder / "nodes").read_text().splitlines()
    assert sum(map(len, lines)) > 8 << 20
    columns = ("label", "title", "depth", "pagerank", "outdegree")
    assert [
        tuple(json.loads(line)[name] for name in columns) for line in lines
    ] == evcrawl.db.query(
        f"SELECT url, {', '.join(columns[1:])} FROM pages JOIN scores USING (url) ORDER BY 1"
    )


def test_a_table_can_be_exported_during_a_crawl(web, evcrawl):
    site = web.site(routes={"/": page("/slow"), "/slow": hang()})
    crawl = evcrawl.start_crawl(site.url())
    crawl.wait_until(lambda: "/slow" in site.asked() and evcrawl.db.targets(site.url()))
    assert [dict(row)["state"] for row in exported(evcrawl, "pages")] == ["fetched", "queued"]
    crawl.stop()


def test_commas_and_quotes_keep_their_columns(web, evcrawl):
    site = web.site(routes={"/": html('<a href="/l?o=100,400">\n\t say "hi",\n ok </a>')})
    evcrawl.crawl(site.url())
    for syntax, delimiter in [("csv", ","), ("tsv", "\t")]:
        written = evcrawl.run("export", "--table", "LINKS", "--format", syntax).stdout
        assert list(csv.reader(io.StringIO(written), delimiter=delimiter, strict=True)) == [
            "source target ordinal kind anchor rel nofollow region by_script".split(),
            [
                site.url(),
                site.url("/l?o=100,400"),
                "1",
                "a",
                'say "hi", ok',
                "",
                "0",
                "content",
                "0",
            ],
        ]


def test_crawled_text_is_never_a_formula(web, evcrawl):
    formulas = ["=1+1", "+1", "-v", "@SUM(A1)", '=A1,"x"']
    anchors = [*formulas, "a=b", "a;=1+1"]
    evcrawl.crawl(web.site(routes={"/": "".join(f"<a href=/>{a}</a>" for a in anchors)}).url())
    written = evcrawl.run("export", "--table", "links").stdout
    found = [row["anchor"] for row in csv.DictReader(io.StringIO(written))]
    assert found == ["'" + formula for formula in formulas] + ["a=b", "a;=1+1"]
    assert '"a;=1+1"' in written
    assert [dict(row)["anchor"] for row in exported(evcrawl, "links")] == anchors


def test_values_of_every_type(evcrawl):
    evcrawl.run("simulate", "--pages", 10)
    alter(
        evcrawl,
        """CREATE VIEW "my ""own"" rows" AS SELECT -9223372036854775807 - 1 AS "a,b", 0.1 AS short,
        1.0 / 3 AS long, 9e999 AS endless, NULL AS absent, CAST(x'61ff0a' AS TEXT) AS broken""",
    )
    assert evcrawl.run("export", "--table", 'my "own" rows').stdout == (
        '"a,b",short,long,endless,absent,broken\n'
        '-9223372036854775808,0.1,0.33333333333333331,,,"a\ufffd\n"\n'
    )
    values = [value for _, value in exported(evcrawl, 'my "own" rows')[0]]
    assert values == [-(2**63), 0.1, 1 / 3, None, None, "a\ufffd\n"]
