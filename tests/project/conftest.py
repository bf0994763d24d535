"""Fixtures for the tests of what is installed."""

from __future__ import annotations

import shutil
import subprocess
from pathlib import Path

import pytest
import small_world

from harness.program import TOP, program_path


@pytest.fixture(scope="session")
def installed(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """What `make install` puts in /usr/local."""
    stage = tmp_path_factory.mktemp("stage")
    build = program_path(plain=True).parent
    subprocess.run(["make", "-s", "-C", build, "install", f"DESTDIR={stage}"], check=True)
    return stage / "usr/local"


@pytest.fixture
def world(installed: Path, tmp_path_factory: pytest.TempPathFactory) -> small_world.World:
    """The installed program with its source out of sight, and a copy of the sample site."""
    if not small_world.is_possible():
        pytest.skip("namespaces cannot be made here")
    scratch = tmp_path_factory.mktemp("world")
    site = shutil.copytree(TOP / "contrib/sample-site", scratch / "site")
    local_site = scratch / "local-site"
    local_site.mkdir()
    (local_site / "index.html").write_text("<title>Nothing is broken here</title>")
    return small_world.World(str(installed), str(site), str(local_site), str(scratch), True)
