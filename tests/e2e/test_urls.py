"""Links are resolved and spelled as the WHATWG URL Standard says, and asked for in that form."""

import secrets

import pytest

from harness import html, page, status


@pytest.mark.parametrize(
    "head",
    [
        '<base href="/shop/">',
        '<base target="_top"><base href="/shop/"><base href="/other/">',
        "<BASE HREF=../../shop/index.html/..>",
        '<base href=" /shop/#top ">',
    ],
)
def test_the_first_base_with_an_href_counts(read, head):
    found = read(page("item?id=1", "?p=2", head=head), at="/a/b/page.html")
    assert found.targets == ["/shop/item?id=1", "/shop/?p=2"]
    assert found.followed == set(found.targets)


def test_a_base_also_counts_for_earlier_links(read):
    assert read('<a href="x">x</a><base href="/late/">').targets == ["/late/x"]


@pytest.mark.parametrize("href", ["", "http://[bad/", "javascript:void(0)", "data:text/html,x"])
def test_an_unusable_base_leaves_the_page_as_base(read, href):
    found = read(page("x", head=f'<base href="{href}"><base href="/other/">'), at="/a/page")
    assert found.targets == ["/a/x"]


SPELLINGS = {
    "backslashes": {
        "..\\ships\\one.html": "/ships/one.html",
        "\\search\\": "/search/",
        "/wiki/%5Cfoo": "/wiki/%5Cfoo",
        "/q?x=a\\b": "/q?x=a\\b",
        "\\": "/",
    },
    "white space": {
        " /a ": "/a",
        "\n\t/b\n  ": "/b",
        "/c\n/d": "/c/d",
        "/my file.html": "/my%20file.html",
        "/e?q=x y": "/e?q=x%20y",
        "/f\r\n?x=\t1": "/f?x=1",
        "/no-break\u00a0": "/no-break%C2%A0",
    },
    "escapes are kept": {
        target: target
        for target in "/no%2376 /50%25 /news/page:2 /a%2Fb /100% /s?q=a+b%26c /s?z=1&a=2&flag "
        "/lower%c3%a9 /%7Etilde /empty? /two//slashes /s?a[]=1 /semi;colon=1".split()
    },
    "dot segments": {
        "./a": "/list/a",
        "../../../b": "/b",
        "/x/%2e%2E/c": "/c",
        "/x/./y/..": "/x/",
        "/x/...": "/x/...",
        "http:relative": "/list/relative",
    },
    "what must be escaped": {
        '/"<>`{}': "/%22%3C%3E%60%7B%7D",
        "/q?'\"<>{}": "/q?%27%22%3C%3E{}",
        "/é?é": "/%C3%A9?%C3%A9",
        "/😀": "/%F0%9F%98%80",
    },
}


@pytest.mark.parametrize("kind", SPELLINGS)
def test_spellings(read, kind):
    found = read(page(*SPELLINGS[kind]), at="/list/index.html")
    assert found.targets == list(SPELLINGS[kind].values())
    assert found.followed == set(found.targets)


@pytest.mark.parametrize("kind", SPELLINGS)
def test_normalising_twice_changes_nothing(read, kind):
    normal = list(SPELLINGS[kind].values())
    assert read(page(*normal), at="/start").targets == normal


def test_an_absolute_link_in_spaces_is_not_relative(web, evcrawl):
    site = web.site("site.test", lambda _: page(f" {site.url('/a')} "))
    evcrawl.crawl(site.url("/?post=1"))
    assert site.pages_asked() == ["/?post=1", "/a"]


def test_fragments_name_the_same_page(read):
    found = read(page("", "#top", "?", "/a#one", "/a#two"), at="/dir/page?x=1")
    assert found.targets == ["/dir/page?x=1", "/dir/page?x=1", "/dir/page?", "/a", "/a"]


def test_only_http_and_https_targets_are_links(read):
    others = ["mailto:a@site.test", "javascript:go()", "tel:1", "ftp://site.test/", "data:,x"]
    invalid = ["http://", "http://a b.test/", "http://site.test:65536/", "http://999.1.1.1/"]
    assert read(page(*others, "file:///etc/hostname", *invalid, "/real")).targets == ["/real"]


def test_a_backslash_ends_the_host(read):
    found = read(page("http://good.test\\@other.test/", "http://ann:pw@other.test/x"))
    assert found.targets == ["http://good.test/@other.test/", "http://other.test/x"]


@pytest.mark.parametrize(
    "charset, character, target",
    [
        ("gb2312", b"\xba\xe9", "/%E6%B4%AA.html?n=%BA%E9"),
        ("shift_jis", b"\x93\xfa", "/%E6%97%A5.html?n=%93%FA"),
        ("windows-1251", b"\xff", "/%D1%8F.html?n=%FF"),
        ("windows-1252", b"&#27946;", "/%E6%B4%AA.html?n=%26%2327946%3B"),
    ],
)
def test_a_query_is_in_the_charset_of_its_page(read, charset, character, target):
    body = b'<a href="/%s.html?n=%s">x</a>' % (character, character)
    assert read(html(body, type=f"text/html; charset={charset}")).followed == {target}


@pytest.mark.parametrize("codec", ["utf-16-le", "utf-16-be"])
def test_a_utf16_page_has_utf8_queries(read, codec):
    body = '\ufeff<a href="/f?n=洪">x</a>'.encode(codec)
    assert read(html(body, type="text/html")).followed == {"/f?n=%E6%B4%AA"}


def test_one_idn_host_spelled_several_ways(web, evcrawl):
    hosts = ["bücher.test", "BÜCHER.test", "xn--bcher-kva.test", "bu\u0308cher。test"]
    links = [f"http://{host}:{web.port}/a" for host in [*hosts, "b%C3%BCcher.test"]]
    site = web.site("xn--bcher-kva.test", {"/": page(*links, "http://faß.test/")})
    evcrawl.crawl(f"http://bücher.test:{web.port}/")
    assert site.asked() == ["/robots.txt", "/", "/a"]
    assert evcrawl.db.urls() == site.urls("/", "/a") | {"http://xn--fa-hia.test/"}
    assert evcrawl.db.outcome("http://xn--fa-hia.test/") == ("skipped", "scope")


def test_spellings_of_one_address(web, evcrawl):
    hosts = ["127.1", "0x7f.0.0.1", "2130706433", "0177.0.0.01", "127.0.0.1."]
    site = web.site("127.0.0.1", {"/": page(*(f"http://{host}:{web.port}/a" for host in hosts))})
    evcrawl.crawl(site.url())
    assert evcrawl.db.urls() == site.urls("/", "/a")


def test_default_ports(web, evcrawl, authority):
    def strict(request):
        links = ["/a", "HTTP://SITE.test:80/a", "https://site.test:443/a", "http://site.test:443/a"]
        if request.headers["host"] != "site.test":
            return status(400)
        return page(*links, "/A") if request.target == "/" else page()

    web.site("site.test", strict)
    web.site("site.test", strict, tls=True)
    evcrawl.crawl("http://site.test:80/", "--proxy", web.proxy, "--cacert", authority.certificate)
    assert evcrawl.db.targets("http://site.test/") == [
        "http://site.test/a",
        "http://site.test/a",
        "https://site.test/a",
        "http://site.test:443/a",
        "http://site.test/A",
    ]
    assert evcrawl.db.urls("status IS NOT 200") == {"http://site.test:443/a"}


@pytest.mark.parametrize(
    "first, second",
    [
        ("/p;jsessionid={}?id=3", "/q?PHPSESSID={}&id=4"),
        ("/p;JSESSIONID={}.node1?id=3", "/q?id=4&phpsessid={}"),
        ("/p?sid={}&id=3", "/q?id=4&sessionid={}"),
    ],
)
def test_a_new_session_id_in_every_link(web, evcrawl, first, second):
    def fresh_ids(_request):
        token = secrets.token_hex(16)
        return page(first.format(token), second.format(token), "/story?sid=1", "/story?sid=2")

    site = web.site("site.test", fresh_ids)
    evcrawl.crawl(site.url())
    expected = ["/", "/p?id=3", "/q?id=4", "/story?sid=1", "/story?sid=2"]
    assert sorted(site.pages_asked()) == expected
    assert evcrawl.db.urls() == site.urls(*expected)
