"""A program written against a release keeps working."""

from copy import deepcopy

import pytest

from tests.released import breaks, surface


def test_the_library_keeps_its_names_and_arguments(frozen):
    assert breaks.of_lines(frozen("library.txt"), surface.library()) == []


def test_the_command_line_keeps_its_commands_flags_and_settings(frozen):
    assert breaks.of_lines(frozen("command_line.txt"), surface.command_line()) == []


def test_the_routes_keep_their_fields_and_limits(frozen, studio):
    assert breaks.of_openapi(frozen("openapi.json"), surface.openapi(studio)) == []


def test_tools_and_live_messages_keep_their_fields(frozen, studio):
    assert breaks.of_messages(frozen("messages.json"), surface.messages(studio)) == []


def test_a_lost_or_newly_needed_argument_is_a_break_and_a_new_function_is_not():
    then = ["say", "say takes text", "say needs text", "say takes cursor"]
    now = ["say", "say takes text", "say needs mood", "shout", "shout needs text"]

    assert breaks.of_lines(then, now) == ["lost: say takes cursor", "new: say needs mood"]


@pytest.mark.parametrize(
    ("schema", "change", "complaint"),
    [
        ("Outcome", lambda it: it["properties"].pop("created"), "has lost created"),
        ("Outcome", lambda it: it["properties"]["version"].update(type="string"), "is no longer integer"),
        ("Outcome", lambda it: it["required"].remove("message"), "may now lack message"),
        ("Outcome", lambda it: it["properties"].update(mood={"type": "string"}), None),
        ("Lock", lambda it: it["required"].append("locked"), "now needs locked"),
        ("Lock", lambda it: it["properties"]["op"].update(const="pin"), "takes fewer values"),
        ("Lock", lambda it: it["properties"]["id"].update(maxLength=3), "has a lower maxLength"),
        ("Lock", lambda it: it["properties"]["id"].pop("maxLength"), None),
    ],
)
def test_a_change_to_a_schema_is_told_from_an_addition(frozen, schema, change, complaint):
    then = frozen("openapi.json")
    now = deepcopy(then)
    change(now["components"]["schemas"][schema])

    found = breaks.of_openapi(then, now)

    assert any(complaint in each for each in found) if complaint else found == []
