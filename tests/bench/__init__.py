"""The benchmarks; tests/bench/run is their one command.

Each module in cases/ is a benchmark, found by its name. Its docstring's first line describes it,
and its `run(bench)` measures and prints:

    def run(bench: Bench) -> None:
        ours, peer = bench.in_turn(
            lambda: bench.measure([bench.evcrawl, "export"]),
            lambda: bench.measure(["sqlite3", "crawl.db", "select * from links"]),
        )
        print_samples({"evcrawl": ours, "sqlite3": peer})
        bench.at_most("CPU against sqlite3", ours.cpu / peer.cpu, 0.5)

A missed target is printed and counted. A run that did other work than its peer is an error.
"""
