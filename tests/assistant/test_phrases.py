import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.phrases.nouns import read_noun
from assistant.phrases.quantities import read_angle, read_count, read_length, read_resize, read_sides


@pytest.mark.parametrize(
    ("phrase", "metres"),
    [
        ("12", 12), ("5m", 5), ("ten blocks", 10), ("a metre", 1), ("half a km", 500), ("two and a half km", 2500),
        ("a mile and a half", 2414.016), ("two hundred and fifty feet", 76.2), ("1,850 m", 1850), ("2,5 m", 2.5),
        ("a couple of yards", 1.8288), ("twenty-five meteres", 25), ("90 cm", 0.9), ("6 ft 6 inches", 1.9812),
    ],
)  # fmt: skip
def test_lengths_in_any_common_unit(phrase, metres):
    assert read_length(phrase) == pytest.approx(metres)


@pytest.mark.parametrize(
    ("phrase", "grow", "size"),
    [
        ("5 m", True, 15),
        ("twice", True, 20),
        ("half", False, 5),
        ("20%", False, 8),
        ("3x", True, 30),
        ("half a metre", True, 10.5),
    ],
)
def test_a_change_of_size_from_ten_metres(phrase, grow, size):
    assert read_resize(phrase, grow=grow).of(10) == pytest.approx(size)


def test_counts_sides_and_angles():
    assert [read_count(phrase) for phrase in ("half a dozen", "a couple", "twice", "99")] == [6, 2, 2, 99]
    assert read_sides("3x4x5") == [3, 4, 5]
    assert read_sides("10 by 20 feet") == pytest.approx([3.048, 6.096])
    assert [read_angle(phrase) for phrase in ("forty five degrees", "a quarter turn", None)] == [45, 90, 90]


@pytest.mark.parametrize(
    ("phrase", "says"),
    [
        ("three tall pines", {"kinds": ("tree",), "count": 3, "look": {"species": "pine"}}),
        ("a 12 m high stone tower", {"kinds": ("tower",), "measures": {"height": 12}, "look": {"material": "stone"}}),
        ("a light blue tent", {"kinds": ("tent",), "look": {"color": "lightblue"}}),
        ("a statue of a horse", {"kinds": ("statue",), "count": None}),
        ("a row of five lanterns", {"kinds": ("lamp",), "count": 5, "layout": "row"}),
        ("a stone", {"kinds": ("rock",), "look": {}}),
        ("a stone one", {"kinds": (), "look": {"material": "stone"}}),
        ("a wooden brigde", {"kinds": ("bridge",), "look": {"material": "wood"}}),
        ("a sheep", {"kinds": ("sheep",), "several": False}),
        ("all the wolves", {"kinds": ("wolf",), "several": True}),
        ("a barn door", {"kinds": (), "part_of": ("barn",)}),
        ("a coat", {"kinds": ()}),
    ],
)
def test_what_a_noun_phrase_says(phrase, says):
    noun = read_noun(phrase)
    assert {field: getattr(noun, field) for field in says} == says


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.text(max_size=30)
    | st.lists(
        st.sampled_from(
            ["a", "of", "and", "half", "3", "x", "m", "the", "one", "hundred", "tree", "red", "0", "²", "%"]
        )
    ).map(" ".join)
)
def test_any_text_reads_as_some_phrase(text):
    assert read_noun(text).phrase == text
    assert (read_length(text) or 0) >= 0
    assert read_resize(text, grow=True).of(1) >= 0
