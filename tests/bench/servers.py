"""nginx and a name server, on the standard ports of the benchmarks' own network."""

from __future__ import annotations

import ipaddress
import os
import subprocess
from pathlib import Path
from typing import NamedTuple, Sequence

from harness.process import Daemon

from .context import Bench

# With ETags, wget2 skips a page whose tag it has seen on another, and nginx's are size and time.
NGINX_CONFIG = """
load_module /usr/lib/nginx/modules/ngx_http_echo_module.so;
daemon off;
master_process off;
user root;
pid nginx.pid;
events {{ worker_connections 32768; }}
http {{
    include /etc/nginx/mime.types;
    default_type text/html;
    client_body_temp_path temp;
    proxy_temp_path temp;
    fastcgi_temp_path temp;
    uwsgi_temp_path temp;
    scgi_temp_path temp;
    etag off;
    sendfile on;
    tcp_nopush on;
    keepalive_requests 1000000;
    log_not_found off;
    log_format hit '$msec\t$request_time\t$status\t$sent_http_content_type\t$host$request_uri';
    access_log access.log hit;
    server {{
        listen 80 backlog=16384;
        root "{root}";
        {directives}
    }}
}}
"""

FIRST_HOST_ADDRESS = ipaddress.IPv4Address("127.1.0.1")


class Hit(NamedTuple):
    start: float
    end: float
    is_page: bool  # a 200 of HTML
    url: str  # without its scheme


class WebServer:
    """Serves `root` under every name and address. `directives` go in the server block."""

    def __init__(self, bench: Bench, root: Path, directives: str = "") -> None:
        prefix = bench.folder / "nginx"
        prefix.mkdir(exist_ok=True)
        self._log = prefix / "access.log"
        (prefix / "nginx.conf").write_text(NGINX_CONFIG.format(root=root, directives=directives))
        Path("/proc/sys/net/core/somaxconn").write_text("16384")
        command: list[str | Path] = ["nginx", "-p", prefix, "-c", "nginx.conf", "-e", "stderr"]
        self._daemon = Daemon(command, 80, prefix / "error.log")
        bench.cleanup.callback(self.stop)

    def forget(self) -> None:
        os.truncate(self._log, 0)

    def is_unused(self) -> bool:
        return self._log.stat().st_size == 0

    def hits(self) -> list[Hit]:
        """The requests answered since forget()."""
        lines = self._log.read_text("latin-1").split("\n")[:-1]
        return [
            Hit(
                round(float(end) - float(took), 3),
                float(end),
                status == "200" and "html" in kind,
                url,
            )
            for end, took, status, kind, url in (line.split("\t") for line in lines)
        ]

    def stop(self) -> None:
        self._daemon.stop()


def serve_names(
    bench: Bench, hosts: Sequence[str] = (), addresses: Sequence[ipaddress.IPv4Address] = ()
) -> None:
    """Gives each of `hosts` its one of `addresses`, or else an address of its own. Names under
    gone.test do not exist, and all others under .test share one address.
    All tools find the server through resolv.conf, of which this namespace has its own."""
    table, settings = bench.folder / "hosts.txt", bench.folder / "resolv.conf"
    addresses = addresses or [FIRST_HOST_ADDRESS + i for i in range(len(hosts))]
    table.write_text("".join(f"{address} {host}\n" for address, host in zip(addresses, hosts)))
    settings.write_text("nameserver 127.0.0.1\n")
    subprocess.run(["mount", "--bind", settings, "/etc/resolv.conf"], check=True)
    bench.cleanup.callback(subprocess.check_call, ["umount", "/etc/resolv.conf"])
    options = "--no-daemon --conf-file=/dev/null --no-resolv --no-hosts --local-ttl=3600"
    names = [f"--addn-hosts={table}", "--local=/test/", "--address=/test/127.0.0.1"]
    names.append("--address=/gone.test/")
    daemon = Daemon(["dnsmasq", *options.split(), *names], 53, bench.folder / "dnsmasq.log")
    bench.cleanup.callback(daemon.stop)
