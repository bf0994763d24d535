"""Tests that change routes, addresses or files in /etc run in namespaces of their own."""

from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path

import pytest

from .process import find_program

INSIDE = "EVCRAWL_IN_NAMESPACE"
UNSHARE = ["unshare", "--map-root-user", "--net", "--mount"]


def is_inside() -> bool:
    return INSIDE in os.environ


def ip(command: str, pid: int | None = None) -> None:
    """Runs ip(8), in the network of that process if one is named."""
    assert is_inside(), "only a test marked own_network may change the network"
    enter = ["nsenter", "--target", str(pid), "--net"] if pid else []
    subprocess.run([*enter, find_program("ip"), *command.split()], check=True)


def replace_file(system_file: str, own: Path) -> None:
    assert is_inside(), "only a test marked own_network may replace a system file"
    subprocess.run(["mount", "--bind", own, system_file], check=True)


def run_inside(item: pytest.Item) -> None:
    """Runs the test in another pytest, which sees no network but its own loopback."""
    trial = [*UNSHARE, find_program("ip"), "link", "add", "type", "veth"]
    if subprocess.run(trial, capture_output=True).returncode != 0:
        pytest.skip("network namespaces and their links cannot be made here")
    itself = [sys.executable, "-m", "pytest", f"{item.path}::{item.name}"]
    env = {**os.environ, INSIDE: "1", "EVCRAWL_TALLY": ""}
    result = subprocess.run([*UNSHARE, *itself], env=env, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
