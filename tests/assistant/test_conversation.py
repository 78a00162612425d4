import pytest

import worldwright


@pytest.mark.parametrize("answer", ["{amend}[target the green one]", "{amend}the one on the right{which.right}", None])
def test_an_ambiguous_removal_asks_and_an_answer_finishes_it(designer, answer):
    asked = designer.say("{remove}remove [target the house]")
    assert {option.id for option in asked.options} == {designer.ids["white"], designer.ids["green"]}
    clicked = next(option.label for option in asked.options if option.id == designer.ids["green"])

    assert designer.say(answer or clicked).removed == [designer.ids["green"]]


def test_a_question_can_be_dropped(designer):
    designer.say("{remove}remove [target the house]")
    designer.say("{negated}never mind")
    assert designer.say("{amend}[target the green one]").status == "needs_clarification"
    assert designer.world.version == 1


def test_too_far_brings_it_back(designer):
    designer.say("{move}move [target the well] [distance 30 m] east{place.east}")
    designer.say("{move}too far, bring [target it] back{place.back} [distance 10]")
    assert designer["well"].at == (20, 40)


def test_a_correction_takes_the_last_command_back_in_the_same_step(designer):
    designer.say("{remove}remove [target the white house]")
    designer.say("{amend}no, [target the green one]")
    assert designer["white"] and not designer["green"]

    designer.world.undo()
    assert designer["green"] and not designer["white"]


def test_fragments_adjust_and_repeat_what_was_just_made(designer):
    (tent,) = designer.make("{create}[thing a tent] [place.at here]")
    assert designer.say("{amend}in [look red]").updated == [tent.id]
    designer.make("{create}[thing a lamp] [place.at here]", cursor=(30, 20))
    assert [item.kind for item in designer.make("{again}[count two] more")] == ["lamp", "lamp"]


def test_past_fifty_objects_it_asks_first_and_one_undo_restores_them_after_a_restart(designer, sqlite_url):
    designer.world.edit(*({"op": "create", "kind": "road", "path": [[x, 150], [x, 170]]} for x in range(-59, 60, 2)))

    asked = designer.say("{remove}remove [target all roads]")
    assert (asked.status, asked.version) == ("needs_clarification", 2) and "61 objects" in asked.message
    done = designer.say("yes")
    assert len(done.removed) == 61 and "61 roads" in done.message

    with worldwright.Studio(sqlite_url) as restarted:
        assert sorted(restarted.open(designer.world.id).undo().created) == sorted(done.removed)


def test_a_village_counts_as_one_object(designer):
    assert designer.say("{remove}remove [target Alder]").status == "applied"


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("{negated}don't", "answered"),
        ("{chat}thanks", "answered"),
        ("{unsupported}dance", "refused"),
        ("{vague}hm", "needs_clarification"),
    ],
)
def test_what_asks_for_nothing_changes_nothing(designer, text, status):
    outcome = designer.say(text)
    assert (outcome.status, outcome.version) == (status, 1)


def test_a_correction_of_an_order_changes_where_and_not_who(designer):
    designer.say("{go_to}[target Ada], go to [place.to the mill]")
    designer.say("{amend}sorry, [target the well]")
    assert designer["ada"].attributes["order"]["target"] == designer.ids["well"] and designer["well"].at == (0, 40)


def test_move_said_to_a_selected_creature_is_an_order(designer):
    designer.say("{move}move to [place.to the mill]", selection=[designer.ids["ada"]])
    assert (designer["ada"].attributes["order"]["action"], designer["ada"].at) == ("go_to", (-6, 4))


def test_a_line_is_rebuilt_on_its_own_course(designer):
    path = designer["wall"].path
    designer.say("{remove}raze [target the wall], {create}put [thing a brick one] in [place.at its place]")
    assert (designer["wall"].path, designer["wall"].attributes["material"]) == (path, "brick")


def test_a_copy_is_moved_from_where_the_original_stands(designer):
    (well,) = designer.make("{copy}copy [target the well], {move}put [target the copy] [distance 9] west{place.west}")
    assert well.at == (-9, 40)


def test_an_unknown_trimming_is_left_out_and_said_to_be(designer):
    outcome = designer.say("{create}[thing a house] with [look a kitchen]")
    assert len(outcome.created) == 1 and 'left out "a kitchen"' in outcome.message
