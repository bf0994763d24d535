"""A page's encoding is found and decoded as the WHATWG HTML and Encoding Standards say."""

from urllib.parse import quote

import pytest

from harness import html

UTF8_BOM = b"\xef\xbb\xbf"
PRIVET = "Привет".encode("cp1251")


def document(word, before=b""):
    """The word is in a link too, so that a fault shows in the graph as well as in the title."""
    return before + b'<title>%s</title><a href="/%s">%s</a>' % (word, word, word)


def assert_reads_as(found, word):
    assert (found.page.title, found.links[0].anchor) == (word, word)
    assert found.followed == {"/" + quote(word)}


@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_bom_beats_the_header_and_the_meta(read, codec):
    body = document("한글".encode(), UTF8_BOM + b"<meta charset=koi8-r>").decode().encode(codec)
    assert_reads_as(read(html(body, type="text/html; charset=windows-1251")), "한글")


def test_the_header_beats_the_meta(read):
    body = document(PRIVET, b'<meta charset="utf-8">')
    assert_reads_as(read(html(body, type='text/html; CHARSET="Windows-1251"')), "Привет")


META = b'<meta content="text/html; charset=windows-1251" http-equiv="Content-Type">'


@pytest.mark.parametrize(
    "head",
    [
        META,
        b"<head><!--" + b"x" * 2000 + b"-->" + META,
        b"<META CHARSET=cp1251>",
        b"<meta charset=' x-cp1251 '/>",
        b"<meta http-equiv=content-type content=\"text/html;charset='windows-1251'\">",
        b"<!-- <meta charset=utf-8> --><meta charset=windows-1251>",
        b"<meta charset=nonsense><meta charset=windows-1251><meta charset=koi8-r>",
        b'<meta content="text/html; charset=koi8-r"><meta charset=windows-1251>',
    ],
    ids=range(8),
)
def test_a_charset_declared_only_in_a_meta(read, head):
    assert_reads_as(read(html(document(PRIVET, head), type="text/html")), "Привет")


def test_an_unknown_label_in_the_header_leaves_it_to_the_meta(read):
    assert_reads_as(read(html(document(PRIVET, META), type="text/html; charset=none")), "Привет")


def test_a_meta_that_says_utf16_means_utf8(read):
    body = document("é".encode(), b"<meta charset=utf-16>")
    assert_reads_as(read(html(body, type="text/html")), "é")


@pytest.mark.parametrize(
    "label, word, expected",
    [
        ("euc-kr", b"\xc7\xd1\xb1\xdb\x8c\x63", "한글똠"),
        ("ks_c_5601-1987", b"\xc7\xd1\xb1\xdb\x8c\x63", "한글똠"),
        ("iso-8859-1", b"c\x9cur \x96 5\x80", "cœur – 5€"),
        ("us-ascii", b"c\x9cur", "cœur"),
        ("iso-8859-9", b"\x80\xfd", "€ı"),
        ("tis-620", b"\x80\xa1", "€ก"),
        ("gb2312", "镕𠀀".encode("gb18030"), "镕𠀀"),
        ("shift_jis", "①表".encode("cp932"), "①表"),
        ("euc-jp", "日本".encode("euc-jp"), "日本"),
        ("iso-2022-jp", "日本".encode("iso-2022-jp"), "日本"),
        ("big5", "中文".encode("big5"), "中文"),
        ("koi8-r", "Привет".encode("koi8-r"), "Привет"),
        ("utf8", b"a\xffb\xe2\x82c", "a\ufffdb\ufffdc"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isascii() else "",
)
def test_labels_mean_what_they_mean_to_browsers(read, label, word, expected):
    assert_reads_as(read(html(document(word), type=f"text/html; charset={label}")), expected)


@pytest.mark.parametrize("label", ["iso-8859-1", "utf-8", "euc-kr", "shift_jis", "gbk", "big5"])
def test_a_bad_byte_swallows_no_markup(read, label):
    body = b'<p>\x81<a href="/after">x</a>\xe3<a href="/last">x</a>\xe3'
    assert read(html(body, type=f"text/html; charset={label}")).targets == ["/after", "/last"]


LEGACY = ["big5", "euc-kr", "gbk", "gb18030", "shift_jis", "euc-jp", "windows-1251", "iso-8859-16"]
# Chromium garbles the four codes of Big5 that are two characters, and the code after a bad one of
# EUC-JP that starts with 0x8F. The unit tests have those.
MISREAD = {"big5": (b"\x88\x62", b"\x88\x64", b"\x88\xa3", b"\x88\xa5"), "euc-jp": (b"\x8f",)}


@pytest.mark.parametrize("label", LEGACY)
def test_every_pair_of_bytes_is_read_and_written_as_chromium_does(web, evcrawl, browser, label):
    """Each row of codes is the anchor of a link, and its query."""
    links = []
    for lead in range(0x80, 0x100):
        codes = (bytes([lead, trail]) for trail in range(0x40, 0x100))
        row = b".".join(code for code in codes if not code.startswith(MISREAD.get(label, ())))
        links.append(b'<a href="http://other.test/%d?%s.">%s.</a>' % (lead, row, row))
    page = b"<meta charset=%s>%s" % (label.encode(), b"".join(links))
    site = web.site("site.test", {"/": html(page, type="text/html")})
    evcrawl.crawl(site.url("/"))

    saved = evcrawl.folder / "page.html"
    saved.write_bytes(page)
    browser.driver.get(saved.as_uri())
    expected = browser.run("return Array.from(document.links, a => [a.href, a.textContent])")
    assert len(expected) == len(links)
    assert [[link.target, link.anchor] for link in evcrawl.db.links(site.url("/"))] == expected
