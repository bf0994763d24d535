"""WordPress and MediaWiki from Debian's packages, each with a little content and an administrator
who is logged in. They run on PHP's own server, as whichever user runs the tests."""

from __future__ import annotations

import getpass
import json
import os
import shutil
import sqlite3
import subprocess
from contextlib import ExitStack, closing
from pathlib import Path

from .process import Daemon, find_program, free_port

PASSWORD = "a-password-for-tests"


def _run(*command: str | Path, stdin: str = "", env: dict[str, str] | None = None) -> str:
    argv = [find_program(str(command[0])), *map(str, command[1:])]
    environment = {**os.environ, **(env or {})}
    done = subprocess.run(argv, input=stdin, capture_output=True, text=True, env=environment)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


class Application:
    """`cookies` is the administrator's cookies.txt."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}/"
        self.cookies = folder / "cookies.txt"
        self._stack = ExitStack()

    def contents(self) -> set[str]:
        """The rows of its database, without its caches."""
        raise NotImplementedError

    def set_robots(self, rules: str | None) -> None:
        path = self.folder / "robots.txt"
        path.unlink(missing_ok=True)
        if rules:
            path.write_text(rules)

    def get(self, target: str, *form: str) -> str:
        """As the administrator; by POST if there are form fields."""
        fields = [word for field in form for word in ("--data-urlencode", field)]
        jar = ["-b", str(self.cookies), "-c", str(self.cookies)]
        return _run("curl", "-sSL", "--noproxy", "*", *jar, *fields, self.url + target)

    def close(self) -> None:
        self._stack.close()

    def _serve(self, root: Path, *variables: str) -> None:
        router = self.folder / "router.php"
        router.write_text(
            "<?php if ($_SERVER['REQUEST_URI'] != '/robots.txt') return false;"
            " if (!@readfile(__DIR__ . '/robots.txt')) http_response_code(404);"
        )
        php = ["php", "-d", "opcache.enable_cli=1", "-d", f"session.save_path={self.folder}"]
        place = ["-S", f"127.0.0.1:{self.port}", "-t", str(root), str(router)]
        command = ["env", *variables, *php, *place]
        self._stack.callback(Daemon(command, self.port, self.folder / "php.log").stop)


WORDPRESS_CONFIG = """<?php
define('DB_HOST', '127.0.0.1:{database_port}');
define('DB_NAME', 'blog');
define('DB_USER', 'root');
define('DB_PASSWORD', '');
define('WP_HOME', '{home}');
define('WP_SITEURL', '{home}');
define('WP_DEFAULT_THEME', 'twentytwentyone');
define('WP_HTTP_BLOCK_EXTERNAL', true);
define('DISABLE_WP_CRON', true);
$table_prefix = 'wp_';
require_once ABSPATH . 'wp-settings.php';
"""

# Installing writes a post, a page and a comment. The filter keeps it from asking for itself.
WORDPRESS_INSTALL = """<?php
define('WP_INSTALLING', true);
function wp_mail() {{}}
require '{root}/wp-load.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';
add_filter('pre_http_request', fn() => new WP_Error());
wp_install('River notes', 'admin', 'admin@site.test', true, '', '{password}');
"""


class WordPress(Application):
    CACHES = ("_transient_", "category_children")

    def start(self) -> None:
        root = self.folder / "wordpress"
        shutil.copytree("/usr/share/wordpress", root, ignore_dangling_symlinks=True)
        config = WORDPRESS_CONFIG.format(database_port=self._start_database(), home=self.url[:-1])
        (root / "wp-config.php").write_text(config)
        _run("php", stdin=WORDPRESS_INSTALL.format(root=root, password=PASSWORD))
        self._serve(root)
        self.get("wp-login.php")
        form = ["log=admin", f"pwd={PASSWORD}", f"redirect_to={self.url}"]
        assert "action=logout" in self.get("wp-login.php", *form)

    def _start_database(self) -> int:
        port = free_port()
        (self.folder / "data").mkdir()
        common = ["--no-defaults", f"--datadir={self.folder}/data", f"--user={getpass.getuser()}"]
        quick = ["--skip-grant-tables", "--skip-innodb", "--default-storage-engine=MyISAM"]
        # A relative socket lies in the data folder, whose own path may be too long for one.
        place = ["--bind-address=127.0.0.1", f"--port={port}", "--socket=socket"]
        server = Daemon(["mariadbd", *common, *quick, *place], port, self.folder / "mariadb.log")
        self._stack.callback(server.stop)
        self._client = ["--no-defaults", "--host=127.0.0.1", f"--port={port}"]
        _run("mariadb", *self._client, "-e", "CREATE DATABASE blog")
        return port

    def contents(self) -> set[str]:
        dump = _run("mariadb-dump", *self._client, "--skip-extended-insert", "-t", "blog")
        rows = (line for line in dump.splitlines() if line.startswith("INSERT"))
        return {row for row in rows if not any(cache in row for cache in self.CACHES)}


class MediaWiki(Application):
    ROOT = Path("/usr/share/mediawiki")
    CACHES = ("objectcache", "l10n_cache", "module_deps", "job")

    def start(self) -> None:
        settings = self.folder / "LocalSettings.php"
        self._env = {"MW_CONFIG_FILE": str(settings)}
        places = ["--dbpath", str(self.folder), "--confpath", str(self.folder), "--scriptpath", ""]
        site = ["--server", self.url[:-1], "--pass", PASSWORD, "River notes", "Admin"]
        self._maintain("install", "--dbtype", "sqlite", *places, *site)
        with settings.open("a") as file:
            file.write(f"$wgCacheDirectory = $wgUploadDirectory = '{self.folder}';\n")
            file.write("$wgJobRunRate = 0;\n")
        # The second revision gives the page's history a rollback link.
        self._maintain("edit", "Main Page", stdin="The heron fishes at dawn.")
        self._serve(self.ROOT, f"MW_CONFIG_FILE={settings}")
        self._log_in()

    def _maintain(self, script: str, *args: str | Path, stdin: str = "") -> None:
        _run("php", self.ROOT / f"maintenance/{script}.php", *args, stdin=stdin, env=self._env)

    def _log_in(self) -> None:
        tokens = json.loads(self.get("api.php?format=json&action=query&meta=tokens&type=login"))
        token = tokens["query"]["tokens"]["logintoken"]
        form = [f"logintoken={token}", "username=Admin", f"password={PASSWORD}"]
        self.get("api.php?format=json&action=clientlogin", *form, f"loginreturnurl={self.url}")
        assert "Special:UserLogout" in self.get("")

    def contents(self) -> set[str]:
        with closing(sqlite3.connect(self.folder / "my_wiki.sqlite")) as db:
            rows = (line for line in db.iterdump() if line.startswith("INSERT"))
            return {row for row in rows if row.split('"')[1] not in self.CACHES}
