"""The formats that a world can be exported in. The library, the command line, REST and the editor all read this."""

from importlib import import_module
from typing import TYPE_CHECKING

from pydantic import BaseModel, Field

from renderer.exports.options import ExportOptions
from world_record.errors import InputError

if TYPE_CHECKING:
    from renderer.exports.output import Output
    from renderer.exports.subject import Subject

_FOR_EVERY_FORMAT = ("bbox", "part_of")
_OF_HEIGHTS = ("preset", "resolution", "tiles", "masks", "height_range")


class Format(BaseModel, frozen=True):
    name: str
    title: str
    endings: tuple[str, ...]
    options: tuple[str, ...] = ()
    module: str = Field("", exclude=True)
    """Here in `renderer.exports`. It has `write(subject, output)`, and may have `check(options, format_name)`."""

    def check(self, options: ExportOptions) -> None:
        """Refuses at once what would be ignored, or would fail later."""
        for option in sorted(options.model_dump(exclude_none=True).keys() - {*self.options, *_FOR_EVERY_FORMAT}):
            takers = ", ".join(other.name for other in FORMATS.values() if option in other.options)
            raise InputError(f"`{option}` does not apply to the format {self.name}; it is for {takers}")
        if check := getattr(import_module(f"{__package__}.{self.module}"), "check", None):
            check(options, self.name)

    def write(self, subject: "Subject", output: "Output") -> None:
        import_module(f"{__package__}.{self.module}").write(subject, output)


FORMATS = {
    each.name: each
    for each in (
        Format(name="glb", title="glTF scene", endings=(".glb",), module="gltf"),
        Format(name="png", title="PNG heightmap", endings=(".png",), options=_OF_HEIGHTS, module="heightmap"),
        Format(name="r16", title="RAW heightmap", endings=(".r16", ".raw"), options=_OF_HEIGHTS, module="heightmap"),
        Format(name="tmj", title="Tiled map", endings=(".tmj",), options=("resolution",), module="tiled"),
        Format(name="geojson", title="GeoJSON", endings=(".geojson",), module="geojson"),
        Format(name="map", title="Labelled map", endings=(".map.png",), options=("size",), module="labelled_map"),
    )
}  # fmt: skip


def format_named(name: str) -> Format:
    if found := FORMATS.get(name.casefold().removeprefix(".")):
        return found
    raise InputError(f"there is no format {name[:40]!r}; the formats are {', '.join(FORMATS)}")


def format_of(file_name: str, name: str | None = None) -> Format:
    """The format of that name, or else the one with the longest ending that fits."""
    if name:
        return format_named(name)
    endings = {ending: each for each in FORMATS.values() for ending in each.endings}
    if fitting := [ending for ending in endings if file_name.casefold().endswith(ending)]:
        return endings[max(fitting, key=len)]
    raise InputError(f"the ending of {file_name[:80]!r} names no format; use one of {', '.join(endings)}")
