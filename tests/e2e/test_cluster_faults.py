"""`--cluster` while nodes, Redis and the network fail."""

import os
import signal
import subprocess
import sys
import time

import pytest
from cluster_rig import Nodes, crawl_alone, linked_hosts, pages_asked_twice

from harness import assert_spaced, page, wait_until
from harness.process import find_program

DELAY = 0.25
PACED = "--delay", DELAY, "--ip-delay", 0
IN_NAMESPACE = "EVCRAWL_TEST_IN_NAMESPACE"


def await_requests(web, count):
    wanted = len(web.requests) + count
    wait_until(lambda: len(web.requests) >= wanted, f"{count} more requests")


def await_state(nodes, watcher, name, state):
    nodes.running[watcher].wait_until(
        lambda: nodes.roll(watcher).get(name, {}).get("state") == state
    )


def assert_polite(sites):
    for site in sites:
        assert_spaced(site.requests, DELAY)


def test_joins_kills_a_pause_and_a_restart_lose_nothing(web, evcrawl, redis):
    sites = linked_hosts(web, 12, 30)
    args = sites[0].url(), "--scope", "any"
    expected = crawl_alone(evcrawl, web, *args)
    nodes = Nodes(evcrawl, redis.url(), *args, *PACED)
    nodes.start(1, 2)
    await_requests(web, 30)
    nodes.start(3)
    await_requests(web, 30)
    nodes.running[1].kill()
    nodes.start(1)
    await_requests(web, 30)

    # It comes back as it was a while ago, without notes and leases that it had acknowledged.
    redis.call("SAVE")
    await_requests(web, 60)
    redis.stop()
    redis.start()
    await_requests(web, 30)

    nodes.running[2].process.send_signal(signal.SIGSTOP)
    await_state(nodes, 1, "node2.db", "lost")
    nodes.running[2].process.send_signal(signal.SIGCONT)
    nodes.finish()
    assert nodes.merge().snapshot() == expected
    assert_polite(sites)


def test_a_lost_node_is_replaced_and_a_resume_fetches_what_it_took(web, evcrawl, redis):
    sites = linked_hosts(web, 16, 12)
    args = sites[0].url(), "--scope", "any"
    expected = crawl_alone(evcrawl, web, *args)
    nodes = Nodes(evcrawl, redis.url(), *args, *PACED)
    nodes.start(1, 2)
    nodes.running[1].wait_until(lambda: nodes.roll(1).get("node2.db", {}).get("pages", 0) > 10)
    nodes.running.pop(2).kill()
    nodes.finish()
    assert_polite(sites)
    assert nodes.merge().snapshot() == expected

    for file in evcrawl.folder.glob("node2.db*"):
        file.unlink()
    assert nodes.merge().urls("state = 'queued'")
    evcrawl.crawl("--db", "all.db")
    assert evcrawl.views("all.db").snapshot() == expected


def empty(redis):
    redis.stop()
    yield
    redis.start()


def out_of_memory(redis):
    redis.call("CONFIG", "SET", "maxmemory", 1)
    yield
    redis.call("CONFIG", "SET", "maxmemory", 0)


@pytest.mark.parametrize("outage", [empty, out_of_memory])
def test_an_outage_pauses_the_crawl_and_costs_no_page(web, evcrawl, redis, outage):
    sites = linked_hosts(web, 12, 8)
    args = sites[0].url(), "--scope", "any"
    expected = crawl_alone(evcrawl, web, *args)
    nodes = Nodes(evcrawl, redis.url(), *args, *PACED)
    nodes.start(1, 2)
    await_requests(web, 70)
    for _ in outage(redis):
        wait_until(lambda: all(nodes.status(n)["waiting_for"] == "Redis" for n in (1, 2)))
        asked = len(web.requests)
        time.sleep(3 * DELAY)
        assert len(web.requests) == asked
    for result in nodes.finish():
        assert "The crawl waits for it" in result.stderr
    assert nodes.merge().snapshot() == expected
    assert pages_asked_twice(web) == []
    assert_polite(sites)


def test_a_request_that_connects_after_the_lease_has_ended_is_not_sent(
    web, evcrawl, redis, authority, server_thread
):
    site = web.site(routes={"/robots.txt": page(headers={"Connection": "close"})}, tls=True)
    nodes = Nodes(evcrawl, redis.url(), site.url(), "--cacert", authority.certificate, "--delay", 1)
    nodes.start(1)
    nodes.running[1].wait_until(site.asked)

    def stall_the_handshake():
        wait_until(lambda: nodes.status(1)["in_flight"] == 1 and nodes.status(1)["requests"] == 2)
        redis.stop()
        wait_until(lambda: nodes.status(1)["waiting_for"] == "Redis")

    server_thread.call(stall_the_handshake)
    nodes.running[1].wait_until(lambda: nodes.status(1)["in_flight"] == 0)
    assert site.pages_asked() == []


def ip(*words, pid=None):
    enter = ["nsenter", "--target", str(pid), "--net"] if pid else []
    subprocess.run([*enter, find_program("ip"), *words], check=True)


@pytest.fixture
def distant_redis(tmp_path):
    """Redis in another network namespace, with one link for each of three nodes."""
    command = ["setpriv", "--pdeathsig", "KILL", "unshare", "--net", find_program("redis-server")]
    options = ["--save", "", "--protected-mode", "no", "--dir", tmp_path]
    with subprocess.Popen([*command, *options], stdout=subprocess.DEVNULL) as server:
        here = os.readlink("/proc/self/ns/net")
        wait_until(lambda: os.readlink(f"/proc/{server.pid}/ns/net") != here)
        for n in 1, 2, 3:
            ip(*f"link add near{n} type veth peer name far{n} netns {server.pid}".split())
            for link, host, pid in (f"near{n}", 1, None), (f"far{n}", 2, server.pid):
                ip("address", "add", f"10.0.{n}.{host}/24", "dev", link, pid=pid)
                ip("link", "set", link, "up", pid=pid)
        yield server
        server.kill()


def cut_a_link(web, evcrawl, redis):
    sites = linked_hosts(web, 16, 24)
    args = sites[0].url(), "--scope", "any"
    expected = crawl_alone(evcrawl, web, *args)
    nodes = Nodes(evcrawl, "", *args, *PACED)
    for n in 1, 2, 3:
        nodes.start(n, args=("--cluster", f"redis://10.0.{n}.2/web"))
    await_requests(web, 60)

    # Its packets vanish without an error, and the web stays within its reach.
    ip("address", "flush", "dev", "far2", pid=redis.pid)
    await_state(nodes, 1, "node2.db", "lost")
    nodes.running[2].wait_until(lambda: nodes.status(2)["waiting_for"] == "Redis")
    ip("address", "add", "10.0.2.2/24", "dev", "far2", pid=redis.pid)
    nodes.finish()
    assert nodes.merge().snapshot() == expected
    assert_polite(sites)


def test_a_node_whose_link_is_cut_stops_before_it_is_replaced(request):
    if os.environ.get(IN_NAMESPACE):
        ip("link", "set", "lo", "up")
        cut_a_link(*map(request.getfixturevalue, ("web", "evcrawl", "distant_redis")))
        return
    unshare = ["unshare", "--map-root-user", "--net"]
    trial = [*unshare, find_program("ip"), "link", "add", "type", "veth"]
    if subprocess.run(trial, capture_output=True).returncode != 0:
        pytest.skip("network namespaces and their links cannot be made here")
    itself = [sys.executable, "-m", "pytest", f"{__file__}::{request.node.name}"]
    env = {**os.environ, IN_NAMESPACE: "1", "EVCRAWL_TALLY": ""}
    result = subprocess.run([*unshare, *itself], env=env, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
