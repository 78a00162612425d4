"""Every kind has a model of its own, which follows its attributes."""

import json
from typing import get_args

import numpy as np
import pytest

from renderer.meshes.samples import kind_glb
from tests.renderer.meshes.reading import Seen, complaints, document
from world_record.catalogue import KINDS, SPECIES, Shape

BODIES = [kind.name for kind in KINDS.values() if kind.family in ("placed", "creature")]


def shape_of(kind, variant=0, **attributes):
    return Seen(kind_glb(kind, attributes, variant)).triangles(kind)


def test_the_validator_accepts_every_kind(tmp_path):
    assert complaints({kind: kind_glb(kind) for kind in KINDS}, tmp_path) == {}


def test_every_kind_has_a_shape_of_its_own_as_tall_as_the_catalogue_says():
    shapes = {kind: shape_of(kind) for kind in BODIES}

    assert len({shape.tobytes() for shape in shapes.values()}) == len(BODIES)
    tops = {kind: shape[..., 2].max() / KINDS[kind].height for kind, shape in shapes.items()}
    assert {kind: top for kind, top in tops.items() if not 0.75 < top < 1.45} == {}


def test_every_kind_can_be_painted():
    assert [
        kind for kind in BODIES if (255, 0, 255) not in Seen(kind_glb(kind, {"color": "Magenta"})).colors(kind)
    ] == []


def test_houses_differ_by_variant_material_and_size():
    assert len({kind_glb("house", variant=variant) for variant in range(8)}) == 8
    assert len({kind_glb("house", {"material": each}) for each in ("wood", "stone", "brick", "thatch", "gold")}) == 5
    cottage, manor = shape_of("house"), shape_of("house", width=14, length=18, height=10)
    assert np.ptp(manor[..., :2], axis=(0, 1)) == pytest.approx((14, 18), abs=2.2)
    assert len(manor) > 1.3 * len(cottage), "it has more windows, not larger ones"


def test_every_species_looks_different():
    looks = {frozenset(Seen(kind_glb("tree", {"species": species})).colors("tree")) for species in SPECIES}

    assert len(looks) == len(SPECIES)


@pytest.mark.parametrize(
    ("kind", "limbs"),
    [
        ("guard", ["arm_left", "leg_right"]),
        ("wolf", ["leg_front_left", "leg_back_right", "tail"]),
        ("chicken", ["wing_left"]),
    ],
)
def test_a_creature_s_limbs_hang_from_their_pivots(kind, limbs):
    file = document(kind_glb(kind, colors="vertex"))
    parts = {node["extras"].get("part"): node for node in file["nodes"]}

    assert parts["head"]["translation"][1] > parts["body"]["translation"][1]
    for limb in limbs:
        reach = file["accessors"][file["meshes"][parts[limb]["mesh"]]["primitives"][0]["attributes"]["POSITION"]]
        assert reach["min"][1] < -0.05
        assert "left" not in limb or parts[limb]["translation"][0] < 0


@pytest.mark.parametrize("family", ["placed", "creature", "line"])
def test_a_team_s_kind_of_any_shape_is_drawn_in_its_colour(studio, family):
    shapes = [
        shape for shape in get_args(Shape) if family != "line" or shape in ("track", "rampart", "rails", "deck", "drum")
    ]
    studio.add_kinds(
        json.dumps(
            {f"own_{shape}": {"family": family, "look": {"shape": shape, "color": "#ff00ff"}} for shape in shapes}
        )
    )

    for shape in shapes:
        colors = Seen(kind_glb(f"own_{shape}")).colors(f"own_{shape}")
        assert any(green == 0 and red == blue > 200 for red, green, blue in colors), shape
