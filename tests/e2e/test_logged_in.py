"""A crawl as the administrator of a real application leaves its database as it was."""

from contextlib import closing

import pytest

from harness.applications import MediaWiki, WordPress

ROBOTS = "User-agent: *\nDisallow: /wp-admin/\nDisallow: /*action=\n"

# A page with a link that acts, and that link's action.
DANGER = {
    WordPress: ("wp-admin/edit-comments.php", "action=spamcomment"),
    MediaWiki: ("index.php?title=Main_Page&action=history", "action=rollback"),
}


@pytest.mark.parametrize("kind", [WordPress, MediaWiki])
def test_an_administrators_crawl_changes_nothing(evcrawl, tmp_path_factory, kind):
    with closing(kind(tmp_path_factory.mktemp(kind.__name__))) as site:
        site.start()
        target, action = DANGER[kind]
        site.get(target)
        before = site.contents()
        login = ["--fresh", "--cookies", site.cookies]
        # Without its nofollow marks a wiki has thousands of views, so that crawl stays near.
        near = [site.url + target, "--ignore-robots", "--max-depth", 1]
        for robots, options in [(ROBOTS, []), (None, near)]:
            site.set_robots(robots)
            evcrawl.crawl(site.url, *login, *options)
            assert site.contents() ^ before == set()
            assert len(evcrawl.db.urls("status = 200")) >= 4
            # Only a visitor who is logged in gets this link.
            assert evcrawl.db.urls("reason = 'unsafe' AND url LIKE '%logout%'")
        assert evcrawl.db.urls(f"reason = 'unsafe' AND url LIKE '%{action}%'")

        # The comparison does see harm, once the user asks for it.
        evcrawl.crawl("--cookies", site.cookies, "--include", action)
        assert site.contents() != before
