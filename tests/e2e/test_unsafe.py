"""With credentials, no way of finding a URL leads to a request that could act."""

import pytest

from harness import page, redirect, text

LOGIN = ["--header", "Cookie: session=1"]
ACTING = [
    "/comment.php?c=1&_wpnonce=5d41402abc",
    "/index.php?title=A&action=frobnicate",
    "/admin/users",
    "/posts/5/publish",
    "/x?id=1&k=9f86d081884c7d659a2feaa0c55ad015",
]
ORDINARY = ["/about", "/list?page=2", "/item?id=7", "/?p=5", "/blog/page/2/", "/x?action=view&id=1"]


@pytest.mark.parametrize("options", [[], ["--ignore-robots"], ["--follow-nofollow"]])
def test_links_that_could_act_are_skipped_and_ordinary_ones_stay(web, evcrawl, options):
    site = web.site("site.test", {"/": page(*ACTING, *ORDINARY)})
    evcrawl.crawl(site.url(), *LOGIN, *options)
    assert site.pages_asked() == ["/", *ORDINARY]
    assert evcrawl.db.urls("reason = 'unsafe'") == site.urls(*ACTING)


def ways_to(url):
    return {
        "redirect": {"/": page("/go"), "/go": redirect(url)},
        "seed's redirect": {"/": redirect(url)},
        "robots.txt's redirect": {"/robots.txt": redirect(url)},
        "named sitemap": {"/robots.txt": text(f"Sitemap: {url}")},
        "sitemap's entry": {"/sitemap.xml": text(url)},
        "sitemap's redirect": {"/robots.txt": text("Sitemap: /map"), "/map": redirect(url)},
        "canonical": {"/": page(head=f'<link rel="canonical" href="{url}">')},
        "refresh": {"/": page(headers={"Refresh": f"0; url={url}"})},
        "link header": {"/": page(headers={"Link": f'<{url}>; rel="canonical"'})},
        "frame": {"/": page(body=f'<iframe src="{url}"></iframe>')},
        "image": {"/": page(body=f'<img src="{url}">')},
    }


@pytest.mark.parametrize("way", ways_to(""))
def test_nothing_gets_round_the_rule(web, evcrawl, way):
    site = web.site("site.test")
    site.routes.update(ways_to(site.url("/x?token=1"))[way])
    options = [site.url(), "--check", "external,assets"]
    evcrawl.crawl(*options, *LOGIN, status=None)
    assert "/x?token=1" not in site.asked()
    evcrawl.crawl(*options, "--fresh")
    assert "/x?token=1" in site.asked()


def test_outside_links_are_checked_unless_they_are_their_own_authority(web, evcrawl):
    other = web.site("other.test")
    links = other.urls("/admin/guide", "/unsubscribe?u=1", "/x?token=1")
    evcrawl.crawl(web.site("site.test", {"/": page(*links)}).url(), *LOGIN, "--check", "external")
    assert other.pages_asked() == ["/admin/guide"]


def test_an_included_area_keeps_its_actions_closed(web, evcrawl):
    links = ["/admin/users", "/admin/users?ban=5", "/admin/x?nonce=1"]
    site = web.site("site.test", {"/admin": redirect("/admin/"), "/admin/": page(*links)})
    evcrawl.crawl(site.url("/admin"), *LOGIN)
    assert site.pages_asked() == ["/admin", "/admin/"]
    evcrawl.crawl(*LOGIN, "--include", "/admin/")
    assert site.pages_asked() == ["/admin", "/admin/", "/admin/users"]


def test_a_seeds_redirect_stays_unsafe_when_a_link_leads_there_too(web, evcrawl):
    site = web.site("site.test", {"/out": redirect("/logout")})
    site.routes["/"] = page(body='<a href="/logout">Log out</a><img src="/logout">')
    evcrawl.crawl(site.url("/out"), site.url(), *LOGIN)
    assert site.pages_asked() == ["/out", "/"]
