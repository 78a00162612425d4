"""From an object to its model: which drawing it gets, at what size, and how that is scaled to fit."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Literal, NamedTuple

from compiler.flora import TREE_SIZES_M, USUAL_TREE_M
from compiler.traits import extent_m
from planner.chance import digest
from renderer.meshes.builder import Builder
from renderer.meshes.faces import Model, Vector
from renderer.meshes.models import beasts, forts, houses, landmarks, people, plants, props, solids
from renderer.meshes.models.design import Design
from renderer.palette import MATERIALS, rgb
from world_record.catalogue import KINDS, Kind, Shape
from world_record.features import WorldObject
from world_record.team_kinds import BUILT_IN


class Drawing(NamedTuple):
    draw: Callable[[Builder, Design], None]
    size: Vector | Literal["fitted"] | None = None
    """What it is drawn at before it is scaled: a fixed size, about the object's own, or else its kind's."""
    variants: int = 1
    like: str | None = None
    """The built-in kind whose sizes its details suit."""


UNIT = (1.0, 1.0, 1.0)
BY_SHAPE: dict[Shape, Drawing] = {
    "dwelling": Drawing(houses.dwelling, "fitted", like="house"),
    "gabled": Drawing(houses.barn, "fitted", like="barn"),
    "steepled": Drawing(landmarks.church, "fitted", like="church"),
    "turret": Drawing(forts.tower, "fitted", like="tower"),
    "keep": Drawing(forts.castle, "fitted", like="castle"),
    "ruin": Drawing(forts.ruin, "fitted", like="ruin"),
    "mill": Drawing(landmarks.windmill, "fitted", like="windmill"),
    "gate": Drawing(forts.gate, "fitted", like="gate"),
    "boat": Drawing(props.boat, "fitted", like="boat"),
    "steps": Drawing(solids.steps, "fitted", like="stairs"),
    "well": Drawing(props.well, like="well"),
    "plinth": Drawing(props.statue, like="statue"),
    "awning": Drawing(props.stall, variants=3, like="stall"),
    "fire": Drawing(props.campfire, like="campfire"),
    "post": Drawing(solids.post, UNIT),
    "block": Drawing(solids.block, UNIT),
    "drum": Drawing(solids.drum, UNIT),
    "dome": Drawing(solids.dome, like="sphere"),
    "cone": Drawing(solids.cone, UNIT),
    "pyramid": Drawing(solids.pyramid, UNIT),
    "crown": Drawing(plants.tree, UNIT, 2),
    "blossom": Drawing(plants.flower, UNIT),
    "stone": Drawing(plants.stone, UNIT, 2),
    "person": Drawing(people.person, variants=8, like="villager"),
    "beast": Drawing(beasts.beast, variants=4),
}
BY_KIND: dict[str, Drawing] = {
    "tavern": Drawing(houses.tavern, "fitted"),
    "lighthouse": Drawing(landmarks.lighthouse, "fitted"),
    "arch": Drawing(forts.arch, "fitted"),
    "log": Drawing(props.log, "fitted"),
    "bench": Drawing(props.bench, "fitted"),
    "tent": Drawing(props.tent, variants=3),
    "bush": Drawing(plants.bush, UNIT, 2),
    "rubble": Drawing(plants.rubble, UNIT, 2),
    "chicken": Drawing(beasts.chicken, variants=4),
    "flag": Drawing(props.banner),
    "sphere": Drawing(solids.ball, UNIT),
    **{
        draw.__name__: Drawing(draw)
        for draw in (
            props.sign, props.lamp, props.spawn_point, props.crate, props.barrel, props.chest, props.cart, props.table,
            props.haystack, solids.pillar, props.gravestone, props.altar,
        )
    },
}  # fmt: skip
LEAST_FIT, LEAST_PROP_FIT, MOST_FIT = 0.55, 0.14, 4.5
"""A fitted model is drawn between these shares of its usual size, and scaled from there."""
SMALLEST_M = 0.01


class Chosen(NamedTuple):
    model: Model
    scale: Vector


def model_of(item: WorldObject, variant: int, footing_m: float = 0.5, *, fine: bool = True) -> Chosen:
    """For a placed object or a creature."""
    kind, size = KINDS[item.kind], size_of(item)
    drawing = _drawing(kind)
    color, material, species = (_text(item, name) for name in ("color", "material", "species"))
    material = _material(kind, material)
    if drawing.size != "fitted":
        return shared_model(kind, size, color, material, species, variant)
    drawn = _fitted(size, KINDS[drawing.like or kind.name])
    scale = _ratio(size, drawn)
    design = Design(
        kind.name,
        *drawn,
        rgb(kind.look.color),
        rgb(color) if color else None,
        material,
        None,
        variant,
        footing_m / scale[2],
    )
    return Chosen(_fitted_model(drawing, design, fine), scale)


@lru_cache(maxsize=384)
def _fitted_model(drawing: Drawing, design: Design, fine: bool) -> Model:
    """Kept, since an edit leaves most of its tile's buildings as they were."""
    builder = Builder(fine=fine)
    drawing.draw(builder, design)
    return builder.model(design.kind)


def shared_model(
    kind: Kind, size: Vector, color: str | None, material: str | None, species: str | None, variant: int
) -> Chosen:
    drawing = _drawing(kind)
    usual = KINDS[drawing.like or kind.name]
    drawn = drawing.size if isinstance(drawing.size, tuple) else (usual.width, usual.length, usual.height)
    species = species if kind.look.shape == "crown" and species in plants.FOLIAGE else None
    model = _shared(drawing, kind.name, kind.look.color, drawn, color, material, species, variant % drawing.variants)
    return Chosen(model, _ratio(size, drawn))


@lru_cache(maxsize=512)
def _shared(
    drawing: Drawing,
    kind: str,
    usual: str,
    size: Vector,
    color: str | None,
    material: str | None,
    species: str | None,
    variant: int,
) -> Model:
    builder = Builder()
    drawing.draw(builder, Design(kind, *size, rgb(usual), rgb(color) if color else None, material, species, variant))
    look = None if kind in BUILT_IN else digest(drawing.draw.__name__, usual, size, size=4)  # a team may redefine it
    return builder.model("-".join(filter(None, (kind, look, species, material, color, str(variant)))), shared=True)


def size_of(item: WorldObject) -> Vector:
    """Width, length and height. A tree or a creature that is only given a height keeps its proportions."""
    kind, height_m = KINDS[item.kind], item.size("height")
    width_m, length_m = extent_m(item)
    if kind.family == "creature":
        grown = height_m / kind.height
        width_m, length_m = (item.attributes.get(name) or grown * getattr(kind, name) for name in ("width", "length"))
    elif item.kind == "tree" and not item.attributes.get("width"):
        usual_width_m, usual_height_m = TREE_SIZES_M.get(_text(item, "species") or "", USUAL_TREE_M)
        width_m = length_m = usual_width_m * height_m / usual_height_m
    return max(width_m, SMALLEST_M), max(length_m, SMALLEST_M), max(height_m, SMALLEST_M)


def _drawing(kind: Kind) -> Drawing:
    return BY_KIND.get(kind.name) or BY_SHAPE.get(kind.look.shape, BY_SHAPE["block"])


def _text(item: WorldObject, name: str) -> str | None:
    return str(value).casefold() if (value := item.attributes.get(name)) else None


def _material(kind: Kind, named: str | None) -> str | None:
    """A built-in kind's own material is already in its drawing. A team's buildings take theirs from the catalogue."""
    if named is None and kind.name not in BUILT_IN and kind.look.shape in ("dwelling", "gabled", "turret", "keep"):
        named = kind.material
    return named if named in MATERIALS else None


def _fitted(size: Vector, usual: Kind) -> Vector:
    least = LEAST_PROP_FIT if usual.name in ("log", "bench") else LEAST_FIT
    shares = _ratio(size, (usual.width, usual.length, usual.height))
    overall = math.prod(shares) ** (1 / 3)
    kept = min(max(overall, least), MOST_FIT) / overall
    width, length, height = (min(max(share * kept, least), 2 * MOST_FIT) for share in shares)
    return round(width * usual.width, 3), round(length * usual.length, 3), round(height * usual.height, 3)


def _ratio(size: Vector, drawn: Vector) -> Vector:
    return size[0] / drawn[0], size[1] / drawn[1], size[2] / drawn[2]
