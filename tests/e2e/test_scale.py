"""Many hosts on one thread, in memory that does not grow with the crawl."""

import asyncio
import os

from hard_sites import words

from harness import page


def seed_list(evcrawl, web, count):
    lines = (f"http://site{n}.test:{web.port}/\n" for n in range(count))
    return evcrawl.file("seeds.txt", "".join(lines))


def test_2000_named_hosts_are_in_flight_on_one_thread(web, dns, evcrawl):
    count = 2000
    waiting, everyone = set(), asyncio.Event()

    async def answer_when_all_have_come(request):
        waiting.add(request.host)
        if len(waiting) == count:
            everyone.set()
        await everyone.wait()

    web.site("*.test", answer_when_all_have_come)
    # strace sees even a thread that lives for a moment.
    trace = evcrawl.folder / "trace"
    under = ["prlimit", "--nofile=1024:", "strace", "-f", "--seccomp-bpf", "-qq", "-o", trace]
    under += ["-e", "trace=clone,clone3,fork,vfork,execve", "-e", "signal=none"]
    evcrawl.crawl("-i", seed_list(evcrawl, web, count), "--timeout", "1h", plain=True, under=under)
    assert evcrawl.db.query("SELECT status, count(*) FROM pages GROUP BY 1") == [(200, count)]
    assert len(web.requests) == 2 * count
    assert len({query.name for query in dns.queries}) == count
    start, fork_of_the_parser = trace.read_text().splitlines()
    assert "execve" in start
    assert "SIGCHLD" in fork_of_the_parser and "CLONE_THREAD" not in fork_of_the_parser


def test_too_few_descriptors_are_reported_and_lose_nothing(web, evcrawl):
    web.site("*.test", default=page(delay=0.2))
    seeds = seed_list(evcrawl, web, 300)
    result = evcrawl.crawl("-i", seeds, under=["prlimit", "--nofile=128"])
    assert "128" in result.stderr
    assert evcrawl.db.query("SELECT status, count(*) FROM pages GROUP BY 1") == [(200, 300)]


def test_one_connection_serves_a_whole_site(web, evcrawl):
    seen = set()

    def note_connections(request):
        seen.update(web.connections)
        return page(*(f"/{n}" for n in range(30)))

    evcrawl.crawl(web.site("site.test", note_connections).url())
    assert len(seen) == 1


def peak_megabytes(evcrawl, *args):
    report = evcrawl.folder / "peak"
    evcrawl.run(*args, plain=True, under=["time", "-f", "%M", "-o", report], timeout=400)
    return int(report.read_text()) / 1024


CRAWL = ["crawl", "--fresh", "--delay", "0", "--allow-private"]
SCALE = 10 if os.environ.get("EVCRAWL_TEST_FULL") else 1


def test_memory_does_not_grow_in_step_with_pages(web, evcrawl):
    def measure(size):
        def linking_fifty(request):
            n = int(request.path.removeprefix("/p/"))
            return page(*(f"/p/{(n * 50 + k) % size}" for k in range(1, 51)), body=words(n))

        site = web.site("site.test", linking_fifty)
        crawl = peak_megabytes(evcrawl, *CRAWL, site.url("/p/0"), "--host-connections", 8)
        assert len(site.pages_asked()) == size
        return crawl, peak_megabytes(evcrawl, "export", "-o", "graph.csv")

    for small, large in zip(measure(2000 * SCALE), measure(20_000 * SCALE)):
        assert large < 3 * small and large < 256


def test_memory_does_not_grow_in_step_with_hosts(web, evcrawl):
    web.site("*.test")

    def measure(hosts):
        peak = peak_megabytes(evcrawl, *CRAWL, "-i", seed_list(evcrawl, web, hosts))
        assert evcrawl.db.value("SELECT count(*) FROM pages WHERE status = 200") == hosts
        return peak

    small, large = measure(2000), measure(10_000)
    assert large < 3 * small and large < 256
