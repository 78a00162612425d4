"""A level that has been played can be played again."""


def states(world, ids):
    return [(item.at, item.attributes["health"]) for item in map(world.find, ids)]


def test_a_fight_is_put_back_fought_again_and_the_reset_undone(meadow):
    guard, goblin = meadow.edit(
        {"op": "create", "kind": "guard", "at": [0.5, 0.5], "attributes": {"health": 150}},
        {"op": "create", "kind": "goblin", "at": [20.5, 0.5]},
    ).created
    meadow.edit({"op": "update", "id": guard, "attributes": {"order": {"action": "attack", "target": goblin}}})
    placed = states(meadow, (guard, goblin))
    assert meadow.reset_creatures().status == "refused"

    meadow.step(450)
    fought = states(meadow, (guard, goblin))
    assert fought[1][1] == 0
    assert meadow.reset_creatures().updated == [guard, goblin]
    assert states(meadow, (guard, goblin)) == placed

    meadow.undo()
    assert states(meadow, (guard, goblin)) == fought
    meadow.redo()
    meadow.step(450)
    assert meadow.find(goblin).attributes["health"] == 0
    assert meadow.replay().divergence is None
