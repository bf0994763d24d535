"""A private nginx: one process under its own prefix, as whichever user runs the tests."""

from __future__ import annotations

import json
from pathlib import Path
from types import SimpleNamespace

from .process import Daemon, free_port

CONFIG = """
daemon off;
master_process off;
# Only root heeds this. In a user namespace there is no other user to give its folders to.
user root;
pid nginx.pid;
events {{ worker_connections 8192; }}
http {{
    include /etc/nginx/mime.types;
    default_type application/octet-stream;
    client_body_temp_path temp;
    proxy_temp_path temp;
    fastcgi_temp_path temp;
    uwsgi_temp_path temp;
    scgi_temp_path temp;
    sendfile on;
    keepalive_requests 1000000;
    log_format fields escape=json
        '{{"time": $msec, "method": "$request_method", "host": "$host", "target": "$request_uri",'
        ' "status": $status, "user": "$remote_user", "cookie": "$http_cookie",'
        ' "protocol": "$server_protocol"}}';
    access_log {access_log};
    server {{
        listen 127.0.0.1:{port} backlog=4096 {tls}
        {directives}
    }}
}}
"""


class Nginx:
    """Serves `root`. `directives` go in its server block; `certificate` turns TLS on."""

    def __init__(
        self,
        prefix: Path,
        root: Path | str,
        directives: str = "",
        certificate: Path | None = None,
        log: bool = True,
        http2: bool = False,
    ) -> None:
        self.port = free_port()
        self._scheme = "https" if certificate else "http"
        self._prefix = prefix
        tls = "ssl http2;" if http2 else "ssl;"
        tls += f' ssl_certificate "{certificate}"; ssl_certificate_key "{certificate}";'
        prefix.mkdir(parents=True, exist_ok=True)
        (prefix / "nginx.conf").write_text(
            CONFIG.format(
                port=self.port,
                tls=tls if certificate else ";",
                access_log="access.log fields" if log else "off",
                directives=f'root "{root}"; {directives}',
            )
        )
        command = ["nginx", "-p", str(prefix), "-c", "nginx.conf", "-e", "stderr"]
        self._daemon = Daemon(command, self.port, prefix / "error.log")

    def url(self, target: str = "/", host: str = "127.0.0.1") -> str:
        return f"{self._scheme}://{host}:{self.port}{target}"

    def requests(self) -> list[SimpleNamespace]:
        """The access log, with the fields of `log_format` above."""
        lines = (self._prefix / "access.log").read_text("latin-1").splitlines()
        return [SimpleNamespace(**json.loads(line)) for line in lines]

    def stop(self) -> None:
        self._daemon.stop()
