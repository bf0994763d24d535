"""The tables of `serve`, against the views that hold the same rows."""

import random

from harness import page, redirect, status


def all_rows(served, path, **query):
    rows = []
    while True:
        table = served.get(path, **query, offset=len(rows)).json()["table"]
        rows += map(tuple, table["rows"])
        if not table["rows"]:
            assert len(rows) == table["total"]
            return rows


def crawl_varied_site(web, evcrawl):
    chance = random.Random(1)
    titles = ["", "Heron", "heron", "ЦАПЛЯ", "Otter 100%", "Weir"]
    routes = {
        f"/p{n}": page(f"/gone{n % 9}", title=chance.choice(titles), body="x" * chance.randrange(9))
        for n in range(120)
    }
    routes |= {
        "/moved": redirect("/p1"),
        "/hidden": page(headers={"X-Robots-Tag": "noindex"}),
        "/%D1%80%D0%B5%D0%BA%D0%B0": page(title="River"),
    }
    home = page(*routes, "http://outside.test/")
    site = web.site("site.test", {"/": home, **routes}, default=status(404))
    evcrawl.crawl(site.url(), "--not-trap", ".", "--check", "seo")
    return site


def test_pages_sort_filter_and_turn_as_in_sql(web, evcrawl, serve):
    site = crawl_varied_site(web, evcrawl)
    served = serve("--max-rate", 10_000)
    sql = """SELECT url, title, '' || coalesce(status, reason, state) AS outcome,
                    content_type AS type, depth, size, duration_ms AS duration FROM pages"""
    assert all_rows(served, "/api/pages") == evcrawl.db.query(f"{sql} ORDER BY id")
    for column in served.get("/api/pages").json()["table"]["columns"]:
        for sign, way in [("", "ASC"), ("-", "DESC")]:
            expected = evcrawl.db.query(f"{sql} ORDER BY {column} {way} NULLS LAST, id")
            assert all_rows(served, "/api/pages", sort=sign + column) == expected, sign + column

    filters = {"HERON": ("Heron", "heron"), " цапля": ("ЦАПЛЯ",), "100%": ("Otter 100%",)}
    for typed, titles in filters.items():
        expected = [row for row in evcrawl.db.query(f"{sql} ORDER BY url") if row[1] in titles]
        assert expected and all_rows(served, "/api/pages", filter=typed, sort="url") == expected
    for typed in ["/РЕКА", site.url("/%D1%80%D0%B5")]:
        assert [row[1] for row in all_rows(served, "/api/pages", filter=typed)] == ["River"]
    assert len(all_rows(served, "/api/pages", outcome=404)) == 9
    outcomes = served.get("/api/pages").json()["outcomes"]
    assert outcomes == {"200": 123, "302": 1, "404": 9, "scope": 1}


def test_findings_are_those_of_the_view_and_follow_a_recrawl(web, evcrawl, serve):
    site = crawl_varied_site(web, evcrawl)
    served = serve()

    def check(condition, **query):
        sql = f"SELECT severity, rule, url, target, detail FROM findings WHERE {condition}"
        rows = all_rows(served, "/api/findings", **query)
        assert sorted(rows, key=str) == sorted(evcrawl.db.query(sql), key=str)
        return len(rows)

    assert check("true") > check("rule = 'broken-link'", rule="broken-link") == 120
    assert check("severity = 'error'", severity="error") >= 120
    assert check(f"url = '{site.url('/p1')}'", url=site.url("/p1")) >= 1
    assert check(f"target = '{site.url('/gone8')}'", target=site.url("/gone8")) == 13
    assert check("target LIKE '%gone8'", filter="GONE8") == 13

    severities = [row[0] for row in all_rows(served, "/api/findings", sort="-severity")]
    assert list(dict.fromkeys(severities)) == ["note", "warning", "error"]

    site.routes["/gone8"] = page(title="Back")
    evcrawl.run("recrawl", "--all")
    assert check("rule = 'broken-link'", rule="broken-link") == 107
