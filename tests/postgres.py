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


@contextmanager
def running_server():
    """Yields the folder of its socket. It listens on no port."""
    programs = find_programs()
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
    with tempfile.TemporaryDirectory(prefix="pg") as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [programs / program, "-D", f"{folder}/data", *arguments]
            done = subprocess.run(command, user=user, cwd=folder, capture_output=True, text=True, check=False)
            assert done.returncode == 0, f"{program} failed: {done.stdout}{done.stderr}"

        run("initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")
        run("pg_ctl", "-l", f"{folder}/log", "-o", f"-k {folder} -c listen_addresses= -c fsync=off", "--wait", "start")
        try:
            yield folder
        finally:
            run("pg_ctl", "--mode=immediate", "stop")


if __name__ == "__main__":
    print(find_programs())
