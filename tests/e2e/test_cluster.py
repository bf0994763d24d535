"""`--cluster` while all goes well: the result, the limits, politeness and admission."""

import asyncio
import re
from pathlib import Path

import pytest
from cluster_rig import AddressQueue, Nodes, crawl_alone, linked_hosts, pages_asked_twice

from harness import assert_spaced, hang, in_turn, page, redirect, status, text, wait_until
from harness.redis import Redis


@pytest.mark.parametrize("limit", [(), ("--max-depth", 5)])
def test_three_nodes_equal_one_and_fetch_nothing_twice(web, evcrawl, redis, limit):
    args = linked_hosts(web, 24, 12)[0].url(), "--scope", "any", *limit
    expected = crawl_alone(evcrawl, web, *args)
    nodes = Nodes(evcrawl, redis.url(), *args)
    nodes.start(1, 2, 3)
    nodes.finish()

    assert nodes.merge().snapshot() == expected
    assert pages_asked_twice(web) == []
    assert nodes.status(1)["state"] == "finished"
    assert "Node " in evcrawl.run("status", "--db", "node2.db").stdout


def test_scope_is_shared_and_follows_a_seeds_redirect(web, evcrawl, redis):
    sites = linked_hosts(web, 12, 4)
    door = web.site("door.test", {"/": redirect(sites[11].url())})
    gate = AddressQueue(web)
    lists = [[door.url(), gate.url, sites[0].url()], [site.url() for site in sites[1:8]]]
    files = [evcrawl.file(f"{i}.txt", "\n".join(urls)) for i, urls in enumerate(lists)]
    expected = crawl_alone(evcrawl, web, "-i", files[0], "-i", files[1])
    nodes = Nodes(evcrawl, redis.url())
    gate.is_open = False
    nodes.start(1, args=("-i", files[0], "--warc", "1.warc.gz"))
    nodes.start(2, args=("-i", files[1], "--warc", "2.warc.gz", "--connections", 5))
    nodes.running[1].wait_until(lambda: len(nodes.roll(1)) == 2)
    gate.is_open = True
    nodes.finish()
    assert nodes.merge().snapshot() == expected
    assert sites[11].requests and not sites[9].requests


def test_max_pages_holds_for_the_whole_crawl_and_can_be_raised(web, evcrawl, redis):
    nodes = Nodes(evcrawl, redis.url(), linked_hosts(web, 16, 20)[0].url(), "--scope", "any")
    for budget in 100, 150:
        nodes.start(1, 2, 3, args=("--max-pages", budget))
        assert any(f"--max-pages {budget} held URLs back" in end.stderr for end in nodes.finish())
        assert sum(r.target not in ("/robots.txt", "/map") for r in web.requests) == budget
        assert len(nodes.merge().urls("state = 'fetched'")) == budget


def test_a_shared_address_is_paced_across_nodes(web, evcrawl, redis):
    sites = [web.site(f"h{i}.test") for i in range(10)]
    nodes = Nodes(evcrawl, redis.url(), *(site.url() for site in sites), "--ip-delay", 0.12)
    nodes.start(1, 2, 3)
    nodes.finish()
    assert len(web.requests) == 20
    assert_spaced(web.requests, 0.12)


def test_a_robots_redirect_to_another_nodes_host_keeps_that_hosts_pace(web, evcrawl, redis):
    hub = web.site(
        "hub.test", {"/": page("/a", "/b"), "/rules": text("User-agent: *\nDisallow: /x")}
    )
    routes = {"/robots.txt": redirect(hub.url("/rules")), "/": page("/x")}
    sites = [web.site(f"h{i}.test", routes) for i in range(8)]
    seeds = [site.url() for site in (hub, *sites)]
    nodes = Nodes(evcrawl, redis.url(), *seeds, "--delay", 0.15, "--ip-delay", 0)
    nodes.start(1, 2, 3)
    nodes.finish()
    assert [site.pages_asked() for site in sites] == [["/"]] * 8
    assert_spaced(hub.requests, 0.15)


def test_a_handover_keeps_delays_pauses_and_counts(web, evcrawl, redis):
    links = page(*(f"/{n}" for n in range(9)))
    slow = web.site(
        "slow.test", {"/robots.txt": text("User-agent: *\nCrawl-delay: 0.6"), "/": links}
    )
    busy = web.site(
        "busy.test", {"/": links, "/0": in_turn(status(429, {"Retry-After": "3"}), page())}
    )
    gate = AddressQueue(web)
    gate.is_open = False
    nodes = Nodes(evcrawl, redis.url(), slow.url(), busy.url(), gate.url, "--max-pages-per-host", 4)
    nodes.start(1)
    nodes.running[1].wait_until(lambda: "/0" in slow.asked() and "/0" in busy.asked())
    nodes.start(2)
    nodes.running[2].wait_until(lambda: len(nodes.roll(2)) == 2)
    nodes.running.pop(1).stop()
    gate.is_open = True
    nodes.finish()

    assert_spaced(slow.requests, 0.6)
    refused = busy.asked().index("/0")
    assert_spaced(busy.requests[refused : refused + 2], 3)
    merged = nodes.merge()
    assert merged.host("slow.test").pages == merged.host("busy.test").pages == 4
    assert nodes.roll(2)["node1.db"]["state"] == "stopped"


def test_a_joiner_has_its_share_soon_but_keeps_off_hosts_in_transfer(
    web, evcrawl, redis, server_thread
):
    answer = asyncio.Event()

    async def late(_request):
        await answer.wait()
        return page()

    sites = [
        web.site(f"h{i}.test", {"/": page("/late", "/next"), "/late": late}) for i in range(16)
    ]
    nodes = Nodes(evcrawl, redis.url(), *(site.url() for site in sites))
    nodes.start(1)
    nodes.running[1].wait_until(lambda: all("/late" in site.asked() for site in sites))
    nodes.start(2)
    nodes.running[2].wait_until(lambda: nodes.roll(2).get("node2.db", {}).get("partitions") == 128)
    assert {site.asked()[-1] for site in sites} == {"/late"}

    server_thread.call(answer.set)
    nodes.finish()
    assert [site.pages_asked() for site in sites] == [["/", "/late", "/next"]] * 16
    assert nodes.status(2)["fetched"] > 0


def test_an_idle_node_stays_until_the_whole_crawl_is_done(web, evcrawl, redis):
    site = web.site(routes={"/": page("/slow"), "/slow": hang()})
    nodes = Nodes(evcrawl, redis.url(), site.url())
    nodes.start(1, 2)
    nodes.running[1].wait_until(lambda: "/slow" in site.asked())
    waits = {"the other nodes", "answers (1 in flight)"}
    nodes.running[1].wait_until(
        lambda: {nodes.status(n).get("waiting_for") for n in (1, 2)} == waits
    )
    busy, idle = sorted((1, 2), key=lambda n: nodes.status(n)["waiting_for"])

    site.routes["/slow"] = page()
    assert "Rejoin" in nodes.running.pop(busy).stop().stderr
    assert nodes.status(busy)["state"] == "stopped"
    nodes.finish()
    assert evcrawl.views(f"node{idle}.db").outcome(site.url("/slow")) == ("fetched", 200)


def test_a_lone_crawl_can_join_and_a_node_can_go_on_alone(web, evcrawl, redis):
    args = linked_hosts(web, 12, 6)[0].url(), "--scope", "any"
    expected = crawl_alone(evcrawl, web, *args)
    evcrawl.crawl(*args, "--max-pages", 40, "--db", "node1.db")
    nodes = Nodes(evcrawl, redis.url(), *args, "--forget", "max-pages")
    nodes.start(1)
    nodes.running[1].wait_until(lambda: nodes.roll(1))
    nodes.start(2)
    nodes.finish()
    assert nodes.merge().snapshot() == expected
    assert pages_asked_twice(web) == []

    assert "evcrawl merge" in evcrawl.run("recrawl", "--db", "node2.db", status=2).stderr
    evcrawl.crawl("--db", "node2.db", "--forget", "cluster")
    assert evcrawl.views("node2.db").urls("state = 'fetched'") == evcrawl.views("all.db").urls(
        "state = 'fetched'"
    )


def test_conflicting_settings_are_refused_before_anything_is_written(web, evcrawl, redis):
    site = web.site(routes={"/": hang()})
    nodes = Nodes(evcrawl, redis.url(), site.url(), "--max-depth", 3)
    nodes.start(1)
    nodes.running[1].wait_until(site.pages_asked)
    result = evcrawl.crawl(site.url(), "--cluster", redis.url(), "--max-depth", 4, status=2)
    assert "--max-depth is 3 in the cluster, but 4 here" in result.stderr
    result = evcrawl.crawl(site.url("/b"), "--cluster", redis.url(), "--max-depth", 3, status=2)
    assert "typed seeds" in result.stderr
    assert not evcrawl.db.path.exists()

    nodes.running.pop(1).stop()
    assert "another name" in evcrawl.crawl("--fresh", "--db", "node1.db", status=2).stderr


def test_a_copied_file_cannot_work_beside_its_original(web, evcrawl, redis):
    site = web.site(routes={"/": hang()})
    nodes = Nodes(evcrawl, redis.url(), site.url())
    nodes.start(1)
    nodes.running[1].wait_until(site.pages_asked)
    evcrawl.views("node1.db").query("VACUUM INTO ?", str(evcrawl.folder / "node2.db"))
    nodes.start(2)
    assert "a copy of this file" in nodes.running[1].wait(1).stderr


def test_the_password_is_neither_shown_nor_stored(web, dns, evcrawl, tmp_path_factory, request):
    redis = Redis(tmp_path_factory.mktemp("locked"), password="open/sesame")
    request.addfinalizer(redis.stop)
    dns.add("queue.test")
    seed, place = web.site().url(), f"queue.test:{redis.port}/web"
    results = [
        evcrawl.crawl(seed, "--cluster", f"redis://{place}", status=1),
        evcrawl.crawl(seed, "--cluster", f"redis://:wrong-sesame@{place}", status=1),
        evcrawl.crawl(seed, "--cluster", f"redis://:open/sesame@{place}", status=2),
        evcrawl.crawl(seed, "--cluster", f"redis://default:open%2Fsesame@{place}"),
        evcrawl.crawl(status=2),
    ]
    causes = "wants a password", "did not accept", "percent-encoded", "Finished", "never stored"
    for result, cause in zip(results, causes):
        assert cause in result.stderr and "sesame" not in result.stderr
    assert b"sesame" not in evcrawl.db.path.read_bytes()
    assert "sesame" not in redis.call("GET", "evcrawl:{web}")


def test_a_server_that_will_not_do_is_named(web, evcrawl, redis):
    redis.call("CONFIG", "SET", "maxmemory", "1gb", "maxmemory-policy", "allkeys-lru")
    for url, exit_status, cause in [
        (redis.url(), 2, "noeviction"),
        (redis.url(""), 2, "the crawl's name"),
        (redis.url().replace("redis:", "rediss:"), 2, "TLS"),
        ("redis://nowhere.test/web", 1, "did not resolve"),
        (f"redis://127.0.0.1:{web.dead_port()}/web", 1, "Connection refused"),
    ]:
        result = evcrawl.crawl(web.site().url(), "--cluster", url, status=exit_status)
        assert cause in result.stderr
    assert web.requests == [] and not evcrawl.db.path.exists()


@pytest.mark.parametrize("left_by", ["the same server", "a dump"])
def test_a_new_node_does_not_take_an_earlier_crawl_for_its_own(web, evcrawl, redis, left_by):
    site = web.site("site.test", {"/": page("/a")})
    evcrawl.crawl(site.url(), "--cluster", redis.url())
    if left_by == "a dump":
        redis.call("SAVE")
        redis.stop()
        redis.start()
    result = evcrawl.crawl(site.url(), "--cluster", redis.url(), "--db", "new.db", status=2)
    assert "an earlier crawl" in result.stderr and not evcrawl.views("new.db").path.exists()
    evcrawl.crawl("--cluster", redis.url())
    assert site.pages_asked() == ["/", "/a"]


def test_a_merge_without_pages_does_not_replace_one_with(web, evcrawl):
    site = web.site("site.test")
    evcrawl.crawl(site.url(), "--db", "all.db")
    evcrawl.crawl("http://unknown.test/", status=1)
    assert "hold none" in evcrawl.run("merge", "-o", "all.db", "crawl.db", status=1).stderr
    assert evcrawl.views("all.db").outcome(site.url()) == ("fetched", 200)


def test_the_manuals_acl_is_enough_and_a_refusal_names_the_command(web, evcrawl, redis):
    manual = (Path(__file__).parents[2] / "man/evcrawl-cluster.7.in").read_text()
    rule = re.search(r"^ACL SETUSER .*?(?<!\\e)$", manual, re.M | re.S)[0]
    redis.call(*rule.replace("\\e", "").replace("\\-", "-").split())
    url = redis.url().replace("//", "//evcrawl:PASSWORD@")
    nodes = Nodes(evcrawl, url, linked_hosts(web, 4, 3)[0].url(), "--scope", "any")
    nodes.start(1, 2, args=("--ip-delay", "1ms"))
    nodes.finish()
    redis.call("ACL", "SETUSER", "evcrawl", "-xadd")
    result = evcrawl.crawl(web.site().url(), "--cluster", url + "2", status=1)
    assert "(XADD)" in result.stderr


def notes_kept(redis):
    """The entries of the partitions' logs."""
    script = "local n = 0 for i = 1, 256 do n = n + redis.call('XLEN', ARGV[1] .. i) end return n"
    return int(redis.call("EVAL", script, 0, "evcrawl:{web}:log:"))


def test_a_finished_crawl_is_trimmed_and_resumes_with_any_nodes(web, evcrawl, redis):
    args = linked_hosts(web, 12, 6)[0].url(), "--scope", "any"
    expected = crawl_alone(evcrawl, web, *args, "--max-depth", 99)
    nodes = Nodes(evcrawl, redis.url(), *args)
    for numbers, depth in ((1, 2), 3), ((1,), 3), ((1, 2, 3), 99):
        nodes.start(*numbers, args=("--max-depth", depth))
        nodes.finish()
        assert numbers == (1,) or notes_kept(redis) == 0
    assert pages_asked_twice(web) == []
    assert nodes.merge().snapshot() == expected
    assert nodes.status(3)["fetched"] > 0


@pytest.mark.parametrize("then", ["a node stops", "Redis is emptied"])
def test_logs_are_trimmed_when_redis_is_half_full(web, evcrawl, redis, then):
    gate = AddressQueue(web)
    args = linked_hosts(web, 12, 6)[0].url(), gate.url, "--scope", "any"
    expected = crawl_alone(evcrawl, web, *args)
    gate.is_open = False
    nodes = Nodes(evcrawl, redis.url(), *args)
    nodes.start(1, 2)
    wait_until(lambda: len(web.requests) > 120 and notes_kept(redis) > 0)
    redis.call("SETRANGE", "ballast", 20 << 20, "x")
    redis.call("CONFIG", "SET", "maxmemory", int(redis.info("used_memory")) * 3 // 2)
    wait_until(lambda: notes_kept(redis) == 0)
    if then == "a node stops":
        nodes.running.pop(2).stop()
    else:
        redis.call("FLUSHALL")
        wait_until(lambda: notes_kept(redis) > 0)
        nodes.start(3)
    gate.is_open = True
    nodes.finish()
    merged = nodes.merge()
    evcrawl.crawl("--db", "all.db")
    assert merged.snapshot() == expected and pages_asked_twice(web) == []
