import pytest

from tests.history.making import bridge, change, make, moat, remove
from world_record.errors import InputError, NotFoundError

WALK = "one can walk from Alder Well to Keep"


def test_bisect_finds_who_cut_the_keep_off(broken_bridge):
    found = broken_bridge.bisect(WALK)
    assert (found.status, found.culprit.version, found.culprit.author) == ("found", 7, "bo")
    assert "also failed after version 3" in found.message
    assert broken_bridge.bisect(WALK, first=True).culprit.version == 3
    assert broken_bridge.bisect(WALK, good=4, bad=6).status == "always_holds"
    assert broken_bridge.bisect("colour of Keep is pink").status == "never_holds"
    with pytest.raises(InputError, match="does not hold at version 3"):
        broken_bridge.bisect(WALK, good=3)


def test_a_long_history_is_halved(meadow):
    tower = make(meadow, "tower", [0, 0], height=1)
    for height in range(2, 121):
        change(meadow, tower, height=height)
    found = meadow.bisect(lambda seen: (item := seen.find(tower)) and item.attributes["height"] < 37)
    assert found.culprit.version == 37
    assert len(found.tried) < 25
    assert meadow.bisect("height of the tower is 11").culprit.version == 12, "a narrow window is not missed"


def test_a_check_that_was_mended_twice_tells_of_both_breaks(meadow):
    tower = make(meadow, "tower", [0, 0], height=10)
    for height in (3, 10, 11, 4, 12):
        change(meadow, tower, height=height)
    found = meadow.bisect("height of the tower is at least 10")
    assert found.culprit.version == 2
    assert found.message.endswith("It holds again at version 3. It fails anew at version 5. At version 6 it holds.")


def test_each_form_of_check(broken_bridge):
    make(broken_bridge, "guard", [0, 30], name="Well of Ash")
    holding_at_six_and_now = {
        "Can one walk from 0,10 to (100, 20)?": (True, False),
        "can I get from Alder Well to Keep?": (True, False),
        "walk from Alder Well to Keep within 2 min": (True, False),
        "walk from Alder Well to Keep within 50 m": (False, False),
        "one cannot walk from Alder Well to Keep": (False, True),
        "Old Bridge exists": (True, False),
        "not Old Bridge exists": (False, True),
        "60,0 is walkable": (True, False),
        "60,0 is dry": (False, False),
        "Well of Ash is alive": (False, True),
        "the color of Old Bridge is Red": (True, False),
        "height of Keep is at least 20 m": (False, True),
        "height of Keep < 20": (True, False),
        "ground at 0,-50 is above 9.5": (True, True),
        "biome at 0,-50 is not desert": (True, True),
        "Keep is within 100 m of Alder Well": (True, True),
        "exactly 1 house within 50 m of Alder Well": (True, True),
        "no guards near Alder Well": (True, False),
        "nothing unreachable within 110 m of Alder Well": (True, False),
        "tile 0,0 is as in 6": (True, False),
    }
    found = {
        text: tuple(broken_bridge.check(text, version=at).holds for at in (6, None)) for text in holding_at_six_and_now
    }
    assert found == holding_at_six_and_now
    with pytest.raises(InputError, match="the forms are"):
        broken_bridge.check("everything is fine")
    with pytest.raises(NotFoundError, match="Atlantis"):
        broken_bridge.check("walk from Keep to Atlantis")


def test_a_level_check_finds_each_sort_of_fault_and_no_other(meadow):
    moat(meadow)
    keep, crossing = make(meadow, "tower", [100, 0], name="Keep"), bridge(meadow)
    make(meadow, "road", path=[[10, 0], [90, 0]])
    make(meadow, "guard", [60, 0])
    make(meadow, "house", [-20, -40])
    sound = meadow.check_level((-120, -120, 160, 120), start=(0, 0))
    assert (sound.findings, sound.reachable_share) == ([], 1)
    walk = next(walk for walk in sound.walks if walk.id == keep)
    assert walk.metres == pytest.approx(97, abs=4)
    assert walk.seconds == pytest.approx(walk.metres / 2.1, abs=0.1)

    remove(meadow, crossing)
    barn, statue = make(meadow, "barn", [-22, -42]), make(meadow, "statue", [100, 40])
    make(meadow, "hill", [-70, 70], radius=40, height=22)
    perched, climb = make(meadow, "house", [-50, 70]), make(meadow, "road", path=[[-70, 20], [-70, 70]])
    report = meadow.check_level((-120, -120, 160, 120), start=(0, 0))

    found = {(each.problem, each.id) for each in report.findings}
    expected = {("unreachable", keep), ("overlapping", barn), ("in_water", statue), ("too_steep", perched)}
    assert found >= expected | {("too_steep", climb)}
    assert {each.kind for each in report.findings if each.problem == "in_water"} == {"statue", "guard", "road"}
    assert report.reachable_share < 0.95
    assert meadow.level_picture((-120, -120, 160, 120), size=128).startswith(b"\x89PNG")


def test_a_way_round_outside_the_box_counts(meadow):
    make(meadow, "wall", path=[[64, -40], [64, 170]])
    make(meadow, "house", [90, 64])
    report = meadow.check_level((30, 30, 100, 100), start=(40, 64))
    assert report.findings == []
    assert report.walks[0].metres > 200
