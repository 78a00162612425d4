from contextlib import closing

import pytest

from world_record.catalogue import KINDS
from world_record.errors import InputError
from world_record.store.store import Store
from world_record.team_kinds import read_entries

MILL = """
watermill:
  family: placed
  words: [water mill, {great mill: {height: 14}}]
  width: 9
house: {words: [gaff]}
"""


def test_a_teams_kinds_come_back_with_its_database(vale, database_url):
    house = KINDS["house"]
    vale.store.kinds.add(read_entries(MILL))
    mill, defined = vale.create("watermill"), KINDS.pop("watermill")
    KINDS["house"] = house

    with closing(Store(database_url)) as again:
        assert again.features(again.world(vale.id)).get(mill).size("width") == 9
    assert KINDS["watermill"] == defined
    assert KINDS["house"].words.keys() == {*house.words, "gaff"}


def test_a_kind_can_be_reshaped_only_until_a_world_holds_it(sketch):
    kinds = sketch.store.kinds
    kinds.add(read_entries(MILL.replace("9", "8")))
    kinds.add(read_entries(MILL))
    sketch.create("watermill")

    kinds.add(read_entries(MILL))
    kinds.add(read_entries("watermill: {words: [gristmill]}"))
    with pytest.raises(InputError, match="already hold this kind"):
        kinds.add(read_entries(MILL.replace("9", "30")))
    assert (KINDS["watermill"].width, list(KINDS["watermill"].words)) == (9, ["water mill", "great mill", "gristmill"])


@pytest.mark.parametrize(
    "document",
    [MILL.replace("\n", "\r\n").encode("utf-8-sig"), MILL.encode("utf-16"), MILL.title()],
    ids=["windows", "utf-16", "capitals"],
)
def test_a_file_reads_the_same_however_it_was_saved(sketch, document):
    assert sketch.store.kinds.add(read_entries(document)) == sketch.store.kinds.add(read_entries(MILL))


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("silo: {words: [bin]}", "'silo': a new kind needs a `family`"),
        ("silo: {family: placed, widht: 3}", "'silo': widht"),
        ("silo: {family: placed, width: .nan}", "`width` must be above 0"),
        ("silo: {family: placed, width: '2,5'}", "width: Input should be a valid number"),
        ("silo: {family: placed, look: {color: sparkly}}", "'sparkly' is neither"),
        ("silo: {family: placed, words: [no]}", "in quotes"),
        ("tower: {height: 99}", "built in"),
        ("watermill: {family: line}", "line 7: this key is repeated"),
        ("\tsilo: {}", "line 7"),
        ("silo: " + "[" * 5000, "nested too deeply"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_entry_is_named_and_nothing_is_added(sketch, entry, cause):
    with pytest.raises(InputError, match=cause):
        sketch.store.kinds.add(read_entries(MILL + entry))
    assert "watermill" not in KINDS


def test_json_indented_with_tabs_is_read(studio):
    (house,) = studio.add_kinds('{\n\t"house": {\n\t\t"words": ["gaff"]\n\t}\n}')

    assert "gaff" in house.words
