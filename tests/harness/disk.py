"""A small disk: a tmpfs in a mount namespace of the test's own, which needs no privilege."""

from __future__ import annotations

import os
import subprocess
from pathlib import Path

import pytest

PAGE = 4096


class Disk:
    """Commands run `under` it see the disk at `mount`; the test sees it at `files`."""

    def __init__(self, mount: Path) -> None:
        mount.mkdir()
        self.mount = mount
        script = 'mount -t tmpfs -o size=64m tmpfs "$0" && echo && exec cat'
        self._holder = subprocess.Popen(
            ["unshare", "--map-root-user", "--mount", "sh", "-c", script, mount],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        assert self._holder.stdout
        if not self._holder.stdout.readline():
            self.close()
            pytest.skip("this system allows no mount namespace")
        root = f"/proc/{self._holder.pid}/root"
        self.files = Path(root + str(mount))
        self.under = ["nsenter", f"--target={self._holder.pid}", "--user", "--mount"]
        self.under += ["--preserve-credentials", f"--wdns={mount.parent}"]

    def _remount(self, options: str) -> None:
        command = ["mount", "--options-mode=ignore", "-o", f"remount,{options}", str(self.mount)]
        subprocess.run([*self.under, *command], check=True)

    def leave_free(self, size: int) -> None:
        """A tmpfs cannot have the size 0, so an empty one keeps a page."""
        usage = os.statvfs(self.files)
        used = (usage.f_blocks - usage.f_bfree) * usage.f_frsize
        self._remount(f"size={max(used + size, PAGE)}")

    def make_read_only(self) -> None:
        self._remount("ro")

    def names(self) -> set[str]:
        return set(os.listdir(self.files))

    def close(self) -> None:
        self._holder.communicate()
