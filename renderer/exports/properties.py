"""An object as the flat list of properties that map tools show in a table."""

from typing import Any

from compiler.traits import extent_m
from world_record.features import WorldObject

OWN_FIELDS = frozenset({"id", "kind", "name", "parent", "x", "y", "radius", "size_width", "size_length", "size_height"})
ATTRIBUTE_PREFIX = "attributes."
"""Goes before a free attribute that is named like one of the object's own fields."""
_PLANNERS_LISTS = ("heights", "levels")


def properties_of(item: WorldObject) -> dict[str, Any]:
    """The `size_` fields hold the kind's measures where the object has none, since the reader has no catalogue."""
    own = {"id": item.id, "kind": item.kind, "name": item.name, "parent": item.parent, "x": item.at[0], "y": item.at[1]}
    attributes = {
        ATTRIBUTE_PREFIX * (name in OWN_FIELDS) + name: value
        for name, value in item.attributes.items()
        if not (name in _PLANNERS_LISTS and isinstance(value, list | tuple))
    }
    return own | {name: size for name, size in _sizes(item).items() if size} | attributes


def _sizes(item: WorldObject) -> dict[str, float | None]:
    if item.family == "area":
        return {"radius": item.radius}
    width_m, length_m = (item.size("width"), None) if item.path else extent_m(item)
    return {"size_width": width_m, "size_length": length_m, "size_height": item.size("height")}
