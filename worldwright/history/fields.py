"""A feature as a flat set of values: what is compared, and what is merged."""

from typing import Any

from world_record.features import Feature, Removal, WorldObject
from world_record.patches import feature_json

DECIMALS = 4
"""Moving a thing there and back leaves rounding errors, which are no change."""
OWN_FIELDS = ("name", "at", "path", "radius", "locked")
ATTRIBUTE = "attributes."


def fields_of(feature: Feature | None) -> dict[str, Any]:
    """Without the rank, which a merge gives anew, and the bookkeeping of a pinned object."""
    if feature is None:
        return {}
    if isinstance(feature, WorldObject):
        attributes = {ATTRIBUTE + name: value for name, value in feature.attributes.items()}
        return {name: getattr(feature, name) for name in OWN_FIELDS} | attributes
    kept = ("type",) if isinstance(feature, Removal) else ("type", "edit", "name", "parts")
    return {name: value for name, value in feature_json(feature).items() if name in kept}


def alike(first: Any, second: Any) -> bool:
    return repr(first) == repr(second) or _rounded(first) == _rounded(second)


def same_features(first: Feature | None, second: Feature | None) -> bool:
    return first is second or alike(fields_of(first), fields_of(second))


def _rounded(value: Any) -> Any:
    match value:
        case bool():
            return str(value), "bool"  # 1 == True, and yet one attribute may change from the one to the other
        case float():
            return round(value, DECIMALS)
        case list() | tuple():
            return [_rounded(each) for each in value]
        case dict():
            return {name: _rounded(each) for name, each in value.items()}
    return value
