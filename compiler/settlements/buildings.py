"""What stands in a settlement: the well, church, tavern, stalls and houses, then fields and garden trees."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from compiler.points import Indexes, rows_of
from compiler.settlements.plots import Frontage, Plots, Room, facing
from compiler.settlements.site import Site, toward
from planner.chance import derive, pick
from planner.names import person_name
from planner.noise import Floats, white
from planner.portable import hypot
from world_record.catalogue import KINDS
from world_record.features import WorldObject

CHURCH_FROM_M, TAVERN_FROM_M = 40, 30
"""The radius from which a settlement has one."""
FIELD_SHARE, LARGEST_FIELD_M, LARGEST_GARDEN_M = 0.24, 26, 13
TOWN_SPIRE_M = 24.0
GRAZED_SHARE = 0.3
CENTRAL_PLOTS = 240
"""How many of the plots nearest to the square are tried for the church and the tavern."""
GOLDEN_ANGLE = 137.508
TAVERN_MOODS = ("Golden", "Drowsy", "Crooked", "Jolly", "Silver", "Wandering", "Old", "Laughing", "Red", "Hungry")
TAVERN_SIGNS = ("Goose", "Stag", "Kettle", "Plough", "Otter", "Lantern", "Badger", "Anchor", "Fiddle", "Heron")
GARDEN_TREES = ("apple", "apple", "cherry", "oak", "birch", "maple")


def civic_members(site: Site, room: Room, front: Frontage) -> Iterator[WorldObject]:
    if not site.is_wet(np.zeros(2))[0]:
        yield site.placed("well", "well", np.zeros(2))
    saint = person_name(site.seed, "saint").split()[0]
    inn = f"The {pick(TAVERN_MOODS, site.seed, 'mood')} {pick(TAVERN_SIGNS, site.seed, 'sign')}"
    central = rows_of(front, slice(CENTRAL_PLOTS))
    for kind, name, from_m in (("church", f"St {saint}'s", CHURCH_FROM_M), ("tavern", inn, TAVERN_FROM_M)):
        if site.radius_m >= from_m:
            plots = facing(central, KINDS[kind].width, KINDS[kind].length, 2.0)
            for index in room.take(plots, gap_m=2.5, most=1):
                traits = _style(site) | ({"height": TOWN_SPIRE_M} if site.is_town and kind == "church" else {})
                yield site.placed(kind, kind, plots.centres[index], name, heading=plots.headings[index], **traits)
    stalls = facing(rows_of(front, front.on_square), 3.0, 2.0, 1.1)
    count = (2 if site.is_town else 0) + (2 if site.trade == "market" else 0)
    for number, index in enumerate(room.take(stalls, gap_m=1.2, most=count)):
        yield site.placed(f"stall-{number}", "stall", stalls.centres[index], heading=stalls.headings[index])


def house_members(site: Site, room: Room, front: Frontage) -> Iterator[WorldObject]:
    """Houses stand shoulder to shoulder in a town, and thin out towards a village's edge."""
    outward = hypot(*front.kerbs.T) / site.radius_m
    wanted = _rolls(site, "built", front.keys) < site.density * (1 - (0.3 if site.is_town else 0.6) * outward)
    front = rows_of(front, wanted)
    wide, deep, back = (_rolls(site, name, front.keys) for name in ("wide", "deep", "back"))
    is_barn = (_rolls(site, "barn", front.keys) < 0.2) & (outward[wanted] > 0.55) & (not site.is_town)
    widths_m = np.where(is_barn, 8, np.round(5.8 + 3.6 * wide, 1))
    lengths_m = np.where(is_barn, 12, np.round(6.4 + 3.2 * deep, 1))
    plots = facing(front, widths_m, lengths_m, 1.8 + (0.5 if site.is_town else 2.2) * back)
    for index in room.take(plots, gap_m=2.1 if site.is_town else 3.0):
        kind, key = "barn" if is_barn[index] else "house", int(front.keys[index])
        traits = {"heading": plots.headings[index], "width": widths_m[index], "length": lengths_m[index]}
        traits["height"] = round(site.between(6, 9.5, "storeys", key) if site.is_town else 5 + 2 * wide[index], 1)
        materials = ("stone", "brick", "wood") if site.is_town else ("wood", "wood", "thatch", "stone")
        traits |= {"material": pick(materials, site.seed, "material", key)} if kind == "house" else {}
        yield site.placed(f"{kind}-{key}", kind, plots.centres[index], **traits | _style(site))


def field_members(site: Site, room: Room) -> Iterator[WorldObject]:
    """Each size in turn fills what room is left, from the rim inwards."""
    largest_m = min(FIELD_SHARE * site.radius_m, LARGEST_GARDEN_M if site.is_town else LARGEST_FIELD_M)
    for size, share in enumerate((1, 0.7, 0.45)):
        radius_m = round(max(largest_m * share, 3.5), 1)
        headings = np.tile(np.arange(45) * GOLDEN_ANGLE, 2)
        distances_m = np.repeat([site.radius_m - radius_m * 1.05 - 6 * site.walled, 0.62 * site.radius_m], 45)
        sides_m = np.full(90, radius_m)
        plots = Plots(toward(headings, distances_m), headings + 90, 1.44 * sides_m, 1.7 * sides_m)
        for index in room.take(plots, gap_m=2.0, most=1 if site.is_town else 4 - size):
            role = f"field-{size}-{index}"
            traits: dict[str, Any] = {"crop": "pasture"} if site.roll("grazed", role) < GRAZED_SHARE else {}
            traits["heading"] = plots.headings[index]
            yield site.placed(role, "field", plots.centres[index], radius=radius_m, **traits)


def garden_members(site: Site, room: Room) -> Iterator[WorldObject]:
    count = min(int(site.radius_m**2 / 60), 900)
    steps: Indexes = np.arange(count)
    distances_m = site.radius_m * np.sqrt(0.06 + 0.94 * _rolls(site, "garden", steps))
    crowns_m = np.round(3.8 + 2.6 * _rolls(site, "crown", steps), 1)
    plots = Plots(
        toward(np.multiply(steps, GOLDEN_ANGLE, dtype=float), distances_m),
        np.zeros(count),
        0.7 * crowns_m,
        0.7 * crowns_m,
    )
    for index in room.take(plots, gap_m=1.0).tolist():
        species, crown_m = pick(GARDEN_TREES, site.seed, "garden", index), crowns_m[index]
        yield site.placed(
            f"tree-{index}", "tree", plots.centres[index], species=species, width=crown_m, height=1.4 * crown_m
        )


def _style(site: Site) -> dict[str, Any]:
    """A settlement's own colour and material pass to its buildings."""
    return {name: site.area.attributes[name] for name in ("color", "material") if site.area.attributes.get(name)}


def _rolls(site: Site, purpose: str, keys: Indexes) -> Floats:
    return white(derive(site.seed, purpose), keys, np.zeros_like(keys))
