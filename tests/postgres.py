"""A throwaway PostgreSQL server. Run as a module, it prints where the server's programs are, or fails."""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

USUAL_PLACES = (
    (Path("/usr/lib/postgresql"), "*/bin"),
    (Path("/usr"), "pgsql-*/bin"),
    (Path("/opt/homebrew/opt"), "postgresql*/bin"),
    (Path("/usr/local/opt"), "postgresql*/bin"),
    (Path(sys.prefix), "postgres/bin"),
)


def find_programs():
    folders = [folder for root, pattern in USUAL_PLACES for folder in sorted(root.glob(pattern), reverse=True)]
    initdb = shutil.which("initdb", path=os.pathsep.join([*map(str, folders), os.environ.get("PATH", "")]))
    if initdb is None:
        raise RuntimeError("PostgreSQL's initdb was not found; scripts/check installs it")
    return Path(initdb).resolve().parent


class Postgres:
    """It listens on a socket in `folder`, and on no port."""

    def __init__(self, folder, settings):
        self.folder, self._programs = folder, find_programs()
        self._options = " ".join([f"-k {folder} -c listen_addresses=", *(f"-c {each}" for each in settings)])
        self._user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
        if self._user:
            shutil.chown(folder, self._user)
        self._run("initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")
        self.url = f"postgresql://postgres@/postgres?host={folder}"
        self.is_running = False

    def start(self):
        self._run("pg_ctl", "-l", f"{self.folder}/log", "-o", self._options, "--wait", "start")
        self.is_running = True

    def stop(self):
        """As a crash would."""
        self._run("pg_ctl", "--mode=immediate", "stop")
        self.is_running = False

    def _run(self, program, *arguments):
        command = [self._programs / program, "-D", f"{self.folder}/data", *arguments]
        done = subprocess.run(command, user=self._user, cwd=self.folder, capture_output=True, text=True, check=False)
        assert done.returncode == 0, f"{program} failed: {done.stdout}{done.stderr}"


@contextmanager
def running_postgres(*settings):
    with tempfile.TemporaryDirectory(prefix="pg") as folder:
        server = Postgres(folder, settings)
        server.start()
        try:
            yield server
        finally:
            if server.is_running:
                server.stop()


@contextmanager
def running_server():
    """Yields the folder of its socket."""
    with running_postgres("fsync=off") as server:
        yield server.folder


if __name__ == "__main__":
    print(find_programs())
