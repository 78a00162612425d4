"""Changes as the log keeps them: only the fields and attributes that differ."""

from typing import Any

from pydantic import BaseModel, Field, TypeAdapter

from world_record.features import Change, Feature

Fields = dict[str, Any]

FEATURE: TypeAdapter[Feature] = TypeAdapter(Feature)
_ATTRIBUTE = "attributes."


def feature_json(feature: Feature) -> Fields:
    """The feature without its defaults; tags stay, because reading it back needs them."""
    fields: Fields = feature.model_dump(mode="json", exclude_defaults=True) | {"type": feature.type}
    if edit := getattr(feature, "edit", None):
        fields["edit"]["op"] = edit.op
    return fields


class Patch(BaseModel, frozen=True):
    """What one entry did to one feature. An attribute appears as `attributes.NAME`."""

    id: str
    before: Fields | None = Field(None, description="The old values of what changed; null if the feature is new.")
    after: Fields | None = Field(None, description="The new values; null if the feature is gone.")

    @classmethod
    def of(cls, change: Change) -> "Patch":
        before, after = _flat(change.before), _flat(change.after)
        if before is not None and after is not None:
            before, after = _unlike(before, after), _unlike(after, before)
        return cls(id=change.id, before=before, after=after)

    def inverse(self) -> "Patch":
        return Patch(id=self.id, before=self.after, after=self.before)

    def still_holds(self, feature: Feature | None) -> bool:
        """Whether the feature is as the patch left it, in all that the patch names."""
        present = _flat(feature)
        if present is None or self.after is None or self.before is None:
            return present == self.after
        return all(present.get(name) == self.after.get(name) for name in self.before.keys() | self.after.keys())

    def applied_to(self, feature: Feature | None) -> Feature | None:
        if self.after is None:
            return None
        kept = {name: value for name, value in (_flat(feature) or {}).items() if name not in (self.before or {})}
        return _nested(kept | self.after | {"id": self.id})


def _flat(feature: Feature | None) -> Fields | None:
    if feature is None:
        return None
    fields = feature_json(feature)
    del fields["id"]
    attributes = fields.pop("attributes", {})
    return fields | {_ATTRIBUTE + name: value for name, value in attributes.items()}


def _nested(fields: Fields) -> Feature:
    attributes = {name.removeprefix(_ATTRIBUTE): value for name, value in fields.items() if name.startswith(_ATTRIBUTE)}
    return FEATURE.validate_python(fields | {"attributes": attributes})


def _unlike(fields: Fields, others: Fields) -> Fields:
    # By repr, since 1 == True and yet one attribute may change from the one to the other.
    return {name: value for name, value in fields.items() if name not in others or repr(others[name]) != repr(value)}
