"""Fixtures for every pytest suite. See harness/__init__.py for an example."""

from __future__ import annotations

import os
import resource
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import Any, Callable, Iterator

import pytest

from harness import Authority, Dns, Evcrawl, Nginx, Web
from harness import namespace
from harness.browser import Browser, Served
from harness.loop import ServerThread
from harness.reading import Reading, read_page
from harness.redis import Redis


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "own_network: runs in namespaces of its own")
    if namespace.is_inside():
        namespace.ip("link set lo up")
    # The scripted server holds thousands of connections.
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """Outside its namespaces, a test marked own_network needs no fixture and only enters them."""
    for item in items:
        if item.get_closest_marker("own_network") and not namespace.is_inside():
            item.setup = lambda: None  # type: ignore[assignment]
            item.runtest = partial(namespace.run_inside, item)  # type: ignore[assignment]


def pytest_unconfigure(config: pytest.Config) -> None:
    """Leaves the counts where contrib/check adds them to its own."""
    tally = os.environ.get("EVCRAWL_TALLY")
    if tally and not hasattr(config, "workerinput"):
        stats = config.pluginmanager.get_plugin("terminalreporter").stats
        kinds = ("passed", "failed", "error", "skipped")
        passed, failed, errors, skipped = (len(stats.get(kind, [])) for kind in kinds)
        with open(tally, "a") as file:
            print(passed, failed + errors, skipped, file=file)


@pytest.fixture(scope="session")
def authority(tmp_path_factory: pytest.TempPathFactory) -> Authority:
    return Authority(tmp_path_factory.mktemp("authority"))


@pytest.fixture(scope="session")
def test_data() -> Path:
    """The folder of public test data."""
    folder = os.environ.get("EVCRAWL_TEST_DATA")
    if not folder:
        pytest.skip("the public test data is absent: $EVCRAWL_TEST_DATA is not set")
    return Path(folder)


@pytest.fixture
def server_thread() -> Iterator[ServerThread]:
    with closing(ServerThread()) as thread:
        yield thread


@pytest.fixture
def dns(server_thread: ServerThread) -> Iterator[Dns]:
    with closing(Dns(server_thread)) as server:
        yield server


@pytest.fixture
def web(server_thread: ServerThread, dns: Dns, authority: Authority) -> Iterator[Web]:
    with closing(Web(server_thread, dns, authority)) as server:
        yield server


@pytest.fixture
def nginx(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Callable[..., Nginx]]:
    """A function that starts an Nginx, with the arguments that follow its prefix."""
    with ExitStack() as stack:

        def start(*args: Any, **options: Any) -> Nginx:
            server = Nginx(tmp_path_factory.mktemp("nginx"), *args, **options)
            stack.callback(server.stop)
            return server

        yield start


@pytest.fixture
def redis(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Redis]:
    server = Redis(tmp_path_factory.mktemp("redis"))
    yield server
    server.stop()


@pytest.fixture
def evcrawl(tmp_path: Path, dns: Dns) -> Iterator[Evcrawl]:
    with closing(Evcrawl(tmp_path, dns.server)) as program:
        yield program


@pytest.fixture
def read(web: Web, evcrawl: Evcrawl) -> Callable[..., Reading]:
    """harness.reading.read_page, on this test's server."""
    return partial(read_page, web, evcrawl)


@pytest.fixture
def serve(evcrawl: Evcrawl) -> Iterator[Callable[..., Served]]:
    """A function that starts `evcrawl serve` with these arguments."""
    with ExitStack() as stack:
        yield lambda *args: stack.enter_context(closing(Served(evcrawl, *args)))


@pytest.fixture(scope="session")
def browser(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Browser]:
    with closing(Browser(tmp_path_factory.mktemp("profile"))) as chromium:
        yield chromium
