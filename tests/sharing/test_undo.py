"""Undo and redo among colleagues."""

HOME = (-200, -200, 200, 200)


def build(world, kind, at=(0, 0), **terms):
    return world.edit({"op": "create", "kind": kind, "at": at}, **terms).created[0]


def change(world, object_id, author, at=None, **attributes):
    return world.edit({"op": "update", "id": object_id, "at": at, "attributes": attributes}, author=author)


def test_each_undoes_and_redoes_their_own(vale):
    tower, well, barn = (
        build(vale, *each, author=who) for *each, who in (("tower", "ana"), ("well", "bo"), ("barn", "ana"))
    )
    tent = build(vale, "tent", author="bo")

    assert vale.undo(2, author="ana").removed == [barn, tower]
    assert vale.undo(author="ana").message == vale.undo(author="cy").message == "There is nothing to undo."
    sign = build(vale, "sign", author="bo")
    assert vale.redo(author="bo").status == "refused"
    assert vale.redo(author="ana").created == [tower]
    assert vale.fork().undo(5, author="bo").removed == [sign, tent, well]
    assert vale.undo().status == "refused"


def test_a_lone_designer_has_one_stack_whichever_way_in(meadow):
    ways = [{}, {"author": "Ana"}, {"account": "root"}, {}, {"account": "mcp"}, {"author": "Ana"}]
    made = [build(meadow, "rock", (x, 0), **way) for x, way in enumerate(ways)]

    assert [meadow.undo(**way).removed[0] for way in ways] == made[::-1]
    assert [meadow.redo(**way).created[0] for way in ways] == made
    assert [entry.author for entry in meadow.history(1, 3)] == [None, "Ana", "root"]


def test_what_a_colleague_has_changed_since_is_not_overwritten(vale):
    tower = vale.edit({"op": "create", "kind": "tower", "name": "Old Watch", "at": (0, 0)}, author="ana").created[0]
    change(vale, tower, "ana", color="red")
    change(vale, tower, "ana", height=30)
    change(vale, tower, "bo", color="blue")
    change(vale, tower, "cy", at=(9, 9))

    partly = vale.undo(3, author="ana")
    assert (partly.status, partly.version) == ("applied", 6)
    assert "Cannot undo version 2: bo has since changed Old Watch (version 4)" in partly.message
    assert (vale.find(tower).at, vale.find(tower).attributes) == ((9, 9), {"color": "blue"})
    assert (vale.undo(author="ana").status, vale.version) == ("refused", 6)

    vale.undo(author="bo")
    assert vale.undo(author="ana").updated == [tower] and vale.find(tower).attributes == {}
    assert "ana has since changed Old Watch" in vale.redo(author="bo").message


def test_a_village_is_not_undone_from_under_a_colleagues_house(meadow):
    meadow.edit({"op": "create", "kind": "village", "at": (0, 0), "radius": 50}, author="ana")
    house = meadow.objects(HOME, "house")[0]
    change(meadow, house.id, "bo", color="red")

    assert "bo has since changed the red house" in meadow.undo(author="ana").message
    meadow.undo(author="bo")
    assert meadow.undo(author="ana").status == "applied" and not meadow.objects(HOME)


def test_a_spoken_undo_and_an_accepted_preview_know_their_author(meadow, scripted_model):
    build(meadow, "well", author="bo")
    tower = meadow.accept(meadow.say("build a tower here", cursor=(9, 9), dry_run=True).preview, author="ana").created
    build(meadow, "barn", author="bo")

    assert meadow.say("undo", author="ana").removed == tower
