"""Headless Chromium, and a running `evcrawl serve`."""

from __future__ import annotations

import http.client
import json
import os
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Mapping
from urllib.parse import urlencode

from .process import find_program, wait_until
from .program import Evcrawl

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    # No name resolves, so the browser can reach nothing but the test's own server.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


class Browser:
    """Elements are named by CSS selectors."""

    def __init__(self, profile: Path) -> None:
        # Every suite loads this module, and most need no browser.
        from selenium import webdriver
        from selenium.webdriver.chrome.service import Service

        options: Any = webdriver.ChromeOptions()
        options.binary_location = find_program("chromium")
        for flag in [*FLAGS, f"--user-data-dir={profile}"]:
            options.add_argument(flag)
        if os.geteuid() == 0:  # Chromium will not start as root otherwise
            options.add_argument("--no-sandbox")
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        options.ignore_local_proxy_environment_variables()
        service = Service(find_program("chromedriver"))
        self.driver: Any = webdriver.Chrome(service=service, options=options)

    def open(self, place: str | Path, width: int = 1200, scheme: str = "light") -> None:
        """Fails if the page's script does, or if anything breaks its policy."""
        screen = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", media)
        self.driver.get("about:blank")
        self.complaints()
        self.driver.get(place.as_uri() if isinstance(place, Path) else place)
        wait_until(lambda: self.texts("main:not([data-view=waiting])"), "the end of the wait")
        assert self.complaints() == []

    def complaints(self) -> list[str]:
        """What the console has had since the last call, apart from HTTP statuses."""
        entries = self.driver.get_log("browser")
        return [entry["message"] for entry in entries if entry["source"] != "network"]

    def run(self, script: str, *arguments: Any) -> Any:
        return self.driver.execute_script(script, *arguments)

    def find(self, selector: str) -> Any:
        return self.driver.find_element("css selector", selector)

    def press(self, scope: str, label: str) -> None:
        """Clicks the button, link or heading within `scope` whose text starts with `label`."""
        path = f".//*[self::button or self::a or self::h3][starts-with(., '{label}')]"
        element = self.find(scope).find_element("xpath", path)
        self.run("arguments[0].scrollIntoView({block: 'center'})", element)
        element.click()

    def texts(self, selector: str) -> list[str]:
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
        return list(self.run(script, selector))

    def rows(self, scope: str) -> list[list[str]]:
        """The cells that the table within `scope` now shows."""
        script = """return [...document.querySelectorAll(arguments[0] + ' tbody tr:not(.off)')]
            .map(row => [...row.cells].map(cell => cell.textContent))"""
        return list(self.run(script, scope))

    def wait_for(self, selector: str, text: str) -> None:
        wait_until(lambda: text in self.texts(selector), f"'{text}' in {selector}")

    def close(self) -> None:
        self.driver.quit()


@dataclass(frozen=True)
class Answer:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    def json(self) -> Any:
        return json.loads(self.body)


class Served:
    """`evcrawl serve` on a free port."""

    def __init__(self, evcrawl: Evcrawl, *args: object) -> None:
        self.running = evcrawl.start("serve", "--listen", "127.0.0.1:0", *args)
        self.running.wait_until(lambda: self.running.stdout.endswith("/\n"), "its address")
        self.origin = self.running.stdout.removesuffix("/\n")
        self.port = int(self.origin.rpartition(":")[2])

    def url(self, path: str = "/", **query: object) -> str:
        return self.origin + path + (f"?{urlencode(query)}" if query else "")

    def ask(self, method: str, target: str, headers: Mapping[str, str] | None = None) -> Answer:
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)) as connection:
            connection.request(method, target, headers=dict(headers or {}))
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read())

    def get(self, path: str, **query: object) -> Answer:
        return self.ask("GET", self.url(path, **query).removeprefix(self.origin))

    def close(self) -> None:
        self.running.stop()
