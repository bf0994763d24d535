"""What `export --format wacz` writes."""

import gzip
import hashlib
import json
import zipfile

from harness import html, page, text


def small_site(web):
    routes = {f"/{n}": html(f'<title>"Page" {n}</title>' + "word " * n) for n in range(12)}
    return web.site("site.test", {"/": page(*routes, "/note"), "/note": text("hello"), **routes})


def listed_pages(package):
    header, *pages = map(json.loads, package.read("pages/pages.jsonl").splitlines())
    assert header["format"] == "json-pages-1.0"
    return {entry["url"]: entry["title"] for entry in pages}


def test_a_package_holds_every_file_with_one_index_and_true_hashes(web, evcrawl):
    site = small_site(web)
    evcrawl.crawl(site.url(), "--warc", "My Site.warc.gz", "--warc-size", "3K")
    evcrawl.run("export", "-o", "site.wacz")
    package = zipfile.ZipFile(evcrawl.folder / "site.wacz")
    assert package.testzip() is None
    assert {entry.compress_type for entry in package.infolist()} == {zipfile.ZIP_STORED}

    description = package.read("datapackage.json")
    resources = json.loads(description)["resources"]
    for entry in [*resources, json.loads(package.read("datapackage-digest.json"))]:
        data = package.read(entry["path"])
        assert entry["hash"] == "sha256:" + hashlib.sha256(data).hexdigest()
        assert entry.get("bytes", len(data)) == len(data)
    assert len(resources) == len(list(evcrawl.folder.glob("*.warc.gz"))) + 2 > 4

    lines = package.read("indexes/index.cdxj").splitlines()
    assert lines == sorted(lines)
    entries = [json.loads(line.split(b" ", 2)[2]) for line in lines]
    assert {e["url"] for e in entries} == site.urls(*site.asked(), "/sitemap.xml")
    for entry in entries:
        rest = package.read("archive/" + entry["filename"])[int(entry["offset"]) :]
        record = gzip.decompress(rest[: int(entry["length"])])
        assert f"WARC-Target-URI: {entry['url']}\r\n".encode() in record

    pages = listed_pages(package)
    assert list(pages)[0] == site.url() and len(pages) == 13
    assert pages[site.url("/3")] == '"Page" 3'


def test_pages_from_before_the_archive_are_not_listed(web, evcrawl):
    evcrawl.crawl(small_site(web).url(), "--max-pages", "4")
    evcrawl.crawl("--forget", "max-pages", "--warc", "site.warc")
    evcrawl.run("export", "-o", "site.wacz")
    assert len(listed_pages(zipfile.ZipFile(evcrawl.folder / "site.wacz"))) == 9


def test_what_cannot_be_packed_is_named(web, evcrawl):
    evcrawl.crawl(small_site(web).url())
    assert "has no archive" in evcrawl.run("export", "-o", "a.wacz", status=1).stderr
    evcrawl.run("recrawl", "--all", "--warc", "a.warc", "--warc-size", "5K")
    refusal = evcrawl.run("export", "--format", "wacz", "-o", "a.warc", status=2)
    assert "end it in .wacz" in refusal.stderr
    (evcrawl.folder / "a.warc").unlink()
    assert "a.warc is missing" in evcrawl.run("export", "-o", "a.wacz").stderr
    (evcrawl.folder / "a-00001.warc.cdxj").unlink()
    assert "a-00001.warc.cdxj" in evcrawl.run("export", "-o", "b.wacz", status=1).stderr
    assert not (evcrawl.folder / "b.wacz").exists()
