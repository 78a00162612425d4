import json
import socket
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from api.cli import app
from api.cli.help import GROUPS


def doctor(*flags):
    result = CliRunner().invoke(app, ["doctor", "--json", "--port", "0", *map(str, flags)])
    findings = [json.loads(line) for line in result.stdout.splitlines()]
    return result.exit_code, {each["subject"]: f"{each['verdict']}: {each['detail']}" for each in findings}


def test_a_sound_install_passes_and_no_database_is_made_for_it(tmp_path):
    status, findings = doctor("--db", tmp_path / "new" / "worlds.db")

    assert status == 0, findings
    assert "will be made" in findings["database"] and not (tmp_path / "new").exists()


def test_each_fault_comes_with_its_remedy(sqlite_url, meadow, tmp_path, monkeypatch):
    (tmp_path / "adapter.safetensors").write_text("a pointer that git-lfs never filled")
    monkeypatch.setenv("WORLDWRIGHT_ADAPTER", str(tmp_path))
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.setenv("WORLDWRIGHT_PUBLIC_URL", "https://worlds.example")

    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, findings = doctor(
            "--db", sqlite_url, "--model", "openai/gpt-4.1-mini", "--port", taken.getsockname()[1]
        )

    assert status == 1 and findings["database"].endswith("worlds: 1")
    assert findings["access"].startswith("fail") and "worldwright tokens new" in findings["access"]
    assert findings["model"].startswith("fail") and "OPENAI_API_KEY" in findings["model"]
    assert findings["weights"].startswith("fail") and "adapter.safetensors is damaged" in findings["weights"]
    assert findings["port"].startswith("warn") and "--port" in findings["port"]


def test_a_damaged_database_is_found(studio, meadow, sqlite_url):
    studio.close()
    file = Path(sqlite_url.removeprefix("sqlite:///"))
    file.write_bytes(file.read_bytes()[:-4096] + b"\xff" * 4096)

    assert doctor("--db", file)[1]["database"].startswith("fail")


@pytest.mark.parametrize("url", ["postgresql://ana:hunter2@/w?host={}", "postgresql://ana@/w?host={}&password=hunter2"])
def test_a_database_out_of_reach_is_named_without_its_password(url, tmp_path):
    status, findings = doctor("--db", url.format(tmp_path))

    assert status == 1 and "cannot be used" in findings["database"] and "hunter2" not in str(findings)


def test_help_has_a_group_for_every_command():
    assert sorted(get_command(app).commands) == sorted(name for names in GROUPS.values() for name in names)
