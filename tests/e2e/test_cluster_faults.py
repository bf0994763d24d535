"""`--cluster` while nodes, Redis and the network fail."""

import os
import signal
import subprocess
import time

import pytest
from cluster_rig import AddressQueue, Nodes, crawl_alone, linked_hosts, pages_asked_twice

from harness import assert_spaced, page, wait_until
from harness.namespace import ip
from harness.process import find_program

DELAY = 0.15


class Trial:
    """A paced crawl by nodes that cannot finish until the faults are over."""

    def __init__(self, web, evcrawl, cluster, hosts, pages):
        self._web = web
        self._sites = linked_hosts(web, hosts, pages)
        self._gate = AddressQueue(web)
        args = self._sites[0].url(), self._gate.url, "--scope", "any"
        self.expected = crawl_alone(evcrawl, web, *args)
        self._gate.is_open = False
        self.nodes = Nodes(evcrawl, cluster, *args, "--delay", DELAY, "--ip-delay", 0)

    def await_requests(self, total):
        wait_until(lambda: len(self._web.requests) >= total, f"{total} requests")

    def await_loss(self, number):
        def is_lost():
            return self.nodes.roll(1).get(f"node{number}.db", {}).get("state") == "lost"

        self.nodes.running[1].wait_until(is_lost)

    def finish(self):
        """The result must be a lone crawl's, and no request may have come early."""
        self._gate.is_open = True
        results = self.nodes.finish()
        assert self.nodes.merge().snapshot() == self.expected
        for site in self._sites:
            assert_spaced(site.requests, DELAY)
        return results


def test_joins_kills_a_pause_and_a_restart_lose_nothing(web, evcrawl, redis):
    trial = Trial(web, evcrawl, redis.url(), hosts=12, pages=24)
    nodes = trial.nodes
    nodes.start(1, 2)
    trial.await_requests(30)
    nodes.start(3)
    trial.await_requests(70)
    nodes.running[1].kill()
    nodes.running[1] = evcrawl.start("crawl", "--db", "node1.db")
    trial.await_requests(110)

    # It comes back as it was a while ago, without notes and leases that it had acknowledged.
    redis.call("SAVE")
    trial.await_requests(210)
    redis.stop()
    redis.start()
    trial.await_requests(260)

    nodes.running[2].process.send_signal(signal.SIGSTOP)
    trial.await_loss(2)
    nodes.running[2].process.send_signal(signal.SIGCONT)
    trial.finish()


def test_a_lost_node_is_replaced_and_a_resume_fetches_what_it_took(web, evcrawl, redis):
    trial = Trial(web, evcrawl, redis.url(), hosts=20, pages=8)
    nodes = trial.nodes
    nodes.start(1, 2)
    nodes.running[2].wait_until(lambda: nodes.status(2).get("fetched", 0) > 5)
    nodes.running[2].wait_until(lambda: nodes.roll(1).get("node2.db", {}).get("pages", 0) > 5)
    nodes.running.pop(2).kill()
    trial.finish()

    for file in evcrawl.folder.glob("node2.db*"):
        file.unlink()
    assert nodes.merge().urls("state = 'queued'")
    evcrawl.crawl("--db", "all.db")
    assert evcrawl.views("all.db").snapshot() == trial.expected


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
    trial = Trial(web, evcrawl, redis.url(), hosts=10, pages=6)
    nodes = trial.nodes
    nodes.start(1, 2)
    trial.await_requests(50)
    wait_until(lambda: len(nodes.roll(1)) == 2)
    for _ in outage(redis):
        wait_until(lambda: all(nodes.status(n)["waiting_for"] == "Redis" for n in (1, 2)))
        asked = len(web.requests)
        time.sleep(3 * DELAY)
        assert len(web.requests) == asked
    for result in trial.finish():
        assert "The crawl waits for it" in result.stderr
    assert pages_asked_twice(web) == []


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


@pytest.fixture
def distant_redis(tmp_path):
    """Redis in another network namespace, with one link for each of three nodes."""
    command = ["setpriv", "--pdeathsig", "KILL", "unshare", "--net", find_program("redis-server")]
    options = ["--save", "", "--protected-mode", "no", "--dir", tmp_path]
    with subprocess.Popen([*command, *options], stdout=subprocess.DEVNULL) as server:
        here = os.readlink("/proc/self/ns/net")
        wait_until(lambda: os.readlink(f"/proc/{server.pid}/ns/net") != here)
        for n in 1, 2, 3:
            ip(f"link add near{n} type veth peer name far{n} netns {server.pid}")
            for link, host, pid in (f"near{n}", 1, None), (f"far{n}", 2, server.pid):
                ip(f"address add 10.0.{n}.{host}/24 dev {link}", pid)
                ip(f"link set {link} up", pid)
        yield server
        server.kill()


@pytest.mark.own_network
def test_a_node_whose_link_is_cut_stops_before_it_is_replaced(web, evcrawl, distant_redis):
    # Its hosts have pages left for longer than a lease lasts.
    trial = Trial(web, evcrawl, "redis://10.0.1.2/web", hosts=12, pages=44)
    nodes = trial.nodes
    for n in 1, 2, 3:
        nodes.start(n, args=("--cluster", f"redis://10.0.{n}.2/web"))
    trial.await_requests(40)
    wait_until(lambda: nodes.roll(2).get("node2.db", {}).get("partitions"))

    # Its packets vanish without an error, and the web stays within its reach.
    ip("address flush dev far2", distant_redis.pid)
    trial.await_loss(2)
    nodes.running[2].wait_until(lambda: nodes.status(2)["waiting_for"] == "Redis")
    ip("address add 10.0.2.2/24 dev far2", distant_redis.pid)
    trial.finish()
