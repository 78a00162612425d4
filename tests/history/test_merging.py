import random

import pytest

from tests.history.making import change, digests, make, remove
from world_record.errors import ConflictError, InputError, NotFoundError


def test_two_designers_work_on_one_tower_and_one_undo_takes_the_merge_back(meadow):
    tower, well = make(meadow, "tower", [20, 20], name="Old Watch"), make(meadow, "well", [-20, 0])
    fork = meadow.fork("Taller")
    change(meadow, tower, color="red")
    change(fork, tower, height=30, author="bo")
    barn = make(fork, "barn", [-50, -50])
    remove(fork, well)
    before = digests(meadow)

    preview = meadow.merge(fork, dry_run=True)
    assert (preview.status, digests(meadow)) == ("preview", before)
    assert meadow.find(barn, preview=preview.preview)

    merged = meadow.merge(fork)
    assert (merged.created, merged.updated, merged.removed, merged.conflicts) == ([barn], [tower], [well], [])
    assert meadow.find(tower).attributes == {"color": "red", "height": 30}
    assert list(meadow.history())[-1].context["merged"]["authors"] == ["bo"]
    assert meadow.merge(fork).status == "answered"

    meadow.undo()
    assert digests(meadow) == before
    assert meadow.merge(fork).created == [barn]
    assert meadow.replay().divergence is None


def test_conflicts_are_listed_and_nothing_changes_until_each_is_settled(meadow):
    tower, well = make(meadow, "tower", [20, 20], name="Old Watch", color="grey"), make(meadow, "well", [-20, 0])
    fork = meadow.fork("Blue")
    change(meadow, tower, color="red", at=[30, 20], height=9)
    change(fork, tower, color="blue", at=[20, 40], height=9)
    remove(meadow, well)
    change(fork, well, name="Wishing Well")
    version = meadow.version

    asked = meadow.merge(fork, resolutions={well: "theirs"})
    assert (asked.status, meadow.version) == ("needs_clarification", version)
    conflicts = {each.key: (each.base, each.ours, each.theirs) for each in asked.conflicts if each.attribute != "place"}
    assert conflicts == {f"{tower}:color": ("grey", "red", "blue"), f"{well}:exists": (True, False, True)}
    assert "Old Watch: colour red here, but colour blue in 'Blue'." in [each.message for each in asked.conflicts]
    with pytest.raises(InputError, match="there is no conflict"):
        meadow.merge(fork, resolutions={f"{tower}:colour": "ours"})

    meadow.merge(fork, resolutions={f"{tower}:color": "ours"}, prefer="theirs")
    assert (meadow.find(tower).attributes["color"], meadow.find(tower).at) == ("red", (20, 40))
    assert meadow.find(well).name == "Wishing Well"

    change(fork, tower, height=14)
    assert meadow.merge(fork).conflicts == [], "what was settled stays settled"
    assert meadow.find(tower).attributes == {"color": "red", "height": 14}


def test_merging_back_and_forth_never_brings_back_what_was_removed(meadow):
    fork = meadow.fork("Side")
    barn = make(fork, "barn", [10, 10])
    meadow.merge(fork)
    remove(meadow, barn)
    lamp = make(fork, "lamp", [40, 10])

    assert fork.merge(meadow).removed == [barn]
    assert (meadow.merge(fork).created, meadow.find(barn)) == ([lamp], None)
    assert digests(meadow) == digests(fork)


def test_a_house_painted_in_the_fork_goes_along_with_its_village(meadow):
    village = make(meadow, "village", [0, 0], radius=50)
    first, second = meadow.objects((-60, -60, 60, 60), "house")[:2]
    fork, razed = meadow.fork("Painted"), meadow.fork("Razed")
    change(fork, first.id, color="red")
    change(fork, second.id, color="blue")
    change(meadow, second.id, height=11)
    change(meadow, village, at=[300, 0])

    assert meadow.merge(fork).conflicts == []
    assert meadow.find(first.id).at == pytest.approx((first.at[0] + 300, first.at[1]))
    assert meadow.find(second.id).at == pytest.approx((second.at[0] + 300, second.at[1]))
    assert meadow.find(second.id).attributes.items() >= {"color": "blue", "height": 11}.items()
    assert [house.id for house in meadow.objects((240, -60, 360, 60), "house")].count(first.id) == 1

    remove(razed, village)
    for ours, theirs in ((razed, fork), (fork, razed)):
        assert [each.key for each in ours.merge(theirs).conflicts] == [f"{village}:exists"]
    kept = razed.fork("Kept")
    kept.merge(fork, prefer="theirs")
    assert digests(kept) == digests(fork)
    fork.merge(razed, prefer="theirs")
    assert fork.objects((-99, -99, 99, 99)) == []


def test_strokes_of_the_brush_keep_their_order_and_lie_under_later_ones(meadow):
    fork = meadow.fork("Terraces")
    for height in (14, 12, 16):
        fork.edit({"op": "level_ground", "at": [0, 0], "radius": 20, "height": height})
    meadow.merge(fork)
    assert digests(meadow) == digests(fork)
    meadow.edit({"op": "level_ground", "at": [0, 0], "radius": 20, "height": 11})
    assert meadow.ground([(0, 0)])[0].height == 11


def test_only_related_worlds_merge(studio, meadow):
    with pytest.raises(InputError, match="different lands"):
        meadow.merge(studio.create("Elsewhere", seed=2, preset="blank"))
    with pytest.raises(InputError, match="into itself"):
        meadow.merge(meadow)
    with pytest.raises(NotFoundError):
        meadow.merge("nowhere")
    with pytest.raises(ConflictError):
        meadow.merge(meadow.fork(), expected_version=3)


@pytest.mark.parametrize("seed", range(3))
def test_whatever_two_sides_do_they_agree_after_merging_both_ways(meadow, seed):
    chance = random.Random(seed)
    ids = [make(meadow, "house", [20 * n, 0]) for n in range(4)]
    sides = [meadow, meadow.fork("Other")]
    for _ in range(3):
        for _ in range(8):
            side, target = chance.choice(sides), chance.choice(ids)
            if not side.find(target):
                ids.append(make(side, "barn", [chance.randrange(99), 50]))
            elif chance.random() < 0.2:
                remove(side, target)
            else:
                change(side, target, **chance.choice([{"color": chance.choice(["red", "blue"])}, {"height": seed + 5}]))
        chance.shuffle(sides)
        sides[0].merge(sides[1], prefer=chance.choice(["ours", "theirs"]))
        assert sides[1].merge(sides[0]).conflicts == []
        assert meadow.diff(other=sides[0] if sides[1] is meadow else sides[1]).items == []
    assert [side.replay().divergence for side in sides] == [None, None]


def test_reverting_an_old_command_keeps_later_work(meadow):
    tower = make(meadow, "tower", [20, 20])
    painted = change(meadow, tower, color="red").version
    change(meadow, tower, height=30)

    assert meadow.revert(painted).status == "applied"
    assert meadow.find(tower).attributes == {"height": 30}
    assert meadow.revert(painted).status == "answered"
    meadow.undo()
    assert meadow.find(tower).attributes == {"color": "red", "height": 30}
    with pytest.raises(NotFoundError, match="first change is version 1"):
        meadow.revert(0)


def test_a_revert_asks_before_it_overwrites_later_work(meadow):
    tower = make(meadow, "tower", [20, 20], name="Old Watch")
    both = change(meadow, tower, color="red", height=30).version
    change(meadow, tower, color="blue", author="bo")

    asked = meadow.revert(both)
    assert (asked.status, [each.key for each in asked.conflicts]) == ("needs_clarification", [f"{tower}:color"])
    assert "by bo in version 3" in asked.message
    assert meadow.revert(1).conflicts[0].attribute == "exists"

    meadow.revert(both, prefer="ours")
    assert meadow.find(tower).attributes == {"color": "blue"}
    assert meadow.revert(1, prefer="theirs").removed == [tower]
    assert meadow.replay().divergence is None
