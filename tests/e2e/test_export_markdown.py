"""export --format markdown writes a file for each page."""

import json
import re
import unicodedata

from harness import html


def crawl(web, evcrawl, targets, title="T"):
    body = f"<html lang=en><title>{title}</title><p>Words of a page."
    site = web.site("site.test", {target: html(body) for target in targets})
    evcrawl.crawl(*map(site.url, targets), "--content")
    return site


def export(evcrawl):
    """The URL of each file, by its path."""
    evcrawl.run("export", "--format", "markdown", "-o", "out/")
    folder = evcrawl.folder / "out"
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): fields(path)["url"] for path in files}


def fields(path):
    lines = path.read_text().split("\n\n")[0].split("\n")[1:]
    return {name: json.loads(value) for name, value in (line.split(": ", 1) for line in lines)}


def test_files_follow_the_urls_and_say_where_they_came_from(web, evcrawl):
    site = crawl(web, evcrawl, ["/", "/Guide/Start.html", "/guide/"], '"a": &lt;b> \\ [c](d)')
    host = f"site.test_{site.port}"
    assert export(evcrawl) == {
        f"{host}/index.md": site.url("/"),
        f"{host}/guide/start.md": site.url("/Guide/Start.html"),
        f"{host}/guide/index.md": site.url("/guide/"),
    }
    file = evcrawl.folder / "out" / host / "index.md"
    assert fields(file) == {"url": site.url(), "title": '"a": <b> \\ [c](d)', "language": "en"}
    assert file.read_text().endswith('"\n\n---\n\nWords of a page.\n')
    assert "<" not in file.read_text()
    written = file.stat()
    export(evcrawl)
    assert file.stat().st_ino == written.st_ino


def test_names_are_safe_and_distinct_whatever_the_url(web, evcrawl):
    targets = [
        *"/ /index /index.html /?  /a /A /a/ /a.html /a.md /a.md/b /a./b /a//b /a/_/b".split(),
        *"/a?x=1 /a?x=2 /a?X=1 /con /nul.txt /com1/aux /-rf /.git/config /a:b /a*b /a%20".split(),
        *"/..%2F..%2Fout /a%5C..%5Cb /%00 /%FF /%C3%A9 /e%CC%81 /%C3%89 /%E2%80%AEa /%".split(),
        *["/" + "x" * 400, "/" + "x" * 401, "/" + "%E6%97%A5" * 99],
        "".join(f"/folder-{n}-{'y' * 30}" for n in range(12)),
    ]
    site = crawl(web, evcrawl, targets)
    files = export(evcrawl)
    assert sorted(files.values()) == sorted(map(site.url, targets))
    assert len({unicodedata.normalize("NFKD", path.casefold()) for path in files}) == len(targets)
    for path in files:
        assert len(path.encode()) <= 200
        for part in path.split("/"):
            assert re.fullmatch(r"\w[\w.+\u0301-]*(?<!\.)", part), path
            assert not re.match(r"(con|nul|aux|com\d)(\.|$)", part), path


def test_what_cannot_be_exported_is_refused_with_the_cause(web, evcrawl):
    site = web.site("site.test", {"/": html("<p>Words")})
    evcrawl.crawl(site.url())
    markdown = ["export", "--format", "markdown"]
    assert "-o FOLDER" in evcrawl.run(*markdown, status=2).stderr
    assert "--content" in evcrawl.run(*markdown, "-o", "out", status=1).stderr
    assert not (evcrawl.folder / "out").exists()
    evcrawl.run("recrawl", "--all", "--content")
    assert "cannot make the folder" in evcrawl.run(*markdown, "-o", "crawl.db", status=1).stderr
