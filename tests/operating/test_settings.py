import os

import pytest

from api.operating.settings import Settings, settings_with
from api.operating.settings_file import apply_settings_file
from world_record.errors import InputError
from worldwright.studio import Studio


@pytest.fixture
def settings_from(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", {name: os.environ[name] for name in os.environ if "WORLDWRIGHT" not in name})

    def read(content, **flags):
        file = tmp_path / "settings.toml"
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        apply_settings_file(file)
        return settings_with(**flags)

    return read


def test_a_flag_counts_above_the_environment_and_that_above_the_file(settings_from):
    os.environ.update(WORLDWRIGHT_PORT="2", WORLDWRIGHT_CACHE_MB="200", WORLDWRIGHT_BODY_MB="")

    settings = settings_from("port = 1\ncache_mb = 100\nbody_mb = 9", port=0, host=None)

    assert (settings.port, settings.cache_mb, settings.body_mb, settings.host) == (0, 200, 9, "127.0.0.1")


def test_every_command_finds_the_files_database_and_budget(settings_from, tmp_path):
    settings_from('db = "data/team.db"\nmodel_calls_per_day = 7')

    with Studio() as studio:
        assert studio.budget.allowance.calls == 7
    assert (tmp_path / "data" / "team.db").exists()


def test_a_file_may_come_from_notepad_and_spell_names_as_the_flags_do(settings_from):
    settings = settings_from('\ufeffLog-Level = "INFO"\r\nport = "9000"\r\nmodel = ""\r\n')

    assert (settings.log_level, settings.port, settings.model) == ("info", 9000, None)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("prot = 1", "did you mean 'port'"),
        ("port = 70000", r"settings\.toml: port: .*65535"),
        ("port = true", "a number"),
        ("host = 127.0.0.1", "not TOML.*line 1"),
        ("[server]\nport = 1", r"not under \[server\]"),
        ("cache_mb = 64\ncache-mb = 32", "twice"),
        ('db = "C:\\temp\\new.db"', "single quotes"),
        ('public_url = "worlds.example/editor"', "https://worlds.example"),
        ("port = 1".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_faulty_file_is_named_with_its_fault(settings_from, content, cause):
    with pytest.raises(InputError, match=cause):
        settings_from(content)


def test_a_faulty_value_is_named_by_where_it_came_from(settings_from):
    with pytest.raises(InputError, match="--cache-mb"):
        settings_from("", cache_mb=1)
    os.environ["WORLDWRIGHT_PORT"] = "eighty"
    with pytest.raises(InputError, match="WORLDWRIGHT_PORT"):
        settings_from("")


def test_each_setting_has_a_flag_and_a_row_in_the_manual(request):
    from api.cli.serving import serve

    manual = (request.config.rootpath / "docs" / "deployment.md").read_text("utf-8")
    assert [
        name for name in Settings.model_fields if name not in serve.__annotations__ or f"`{name}`" not in manual
    ] == []
