"""Objects as RFC 7946 features, one to a line of the file: things as points, lines as lines, areas as polygons."""

from collections.abc import Iterable
from typing import Any

from compiler.blobs import Blob
from compiler.traits import WOOD_KINDS, radius_of
from renderer.exports.globe import MEMBER, METRES_PER_DEGREE, TRANSFORM, degrees
from renderer.exports.output import Output, compact
from renderer.exports.properties import properties_of
from renderer.exports.subject import Subject
from world_record.features import WorldObject
from world_record.reach import is_landform, is_water


def write(subject: Subject, output: Output) -> None:
    about = {"world": dict(subject.about), "bbox": subject.box, **TRANSFORM}
    count = 0
    with output.text(output.name) as file:
        file.write(f'{{"type":"FeatureCollection","{MEMBER}":{compact(about)},"features":[')
        for count, item in enumerate(subject.objects(), start=1):
            feature = {"type": "Feature", "id": item.id, "geometry": _geometry(item), "properties": properties_of(item)}
            file.write(f"{',' * (count > 1)}\n{compact(feature)}")
        file.write("\n]}\n")
    output.notes.append(
        f"{count:,} objects. A degree is {METRES_PER_DEGREE:,.2f} m; in EPSG:4087 the units are metres."
    )


def _geometry(item: WorldObject) -> dict[str, Any]:
    if item.path:
        return {"type": "LineString", "coordinates": _positions(item.path)}
    if item.family != "area":
        return {"type": "Point", "coordinates": degrees(*item.at)}
    wanders = is_water(item) or is_landform(item) or item.kind in WOOD_KINDS
    ring = (Blob.of(item) if wanders else Blob(item.at, radius_of(item), seed=0, wander=0)).outline()[:-1:2].tolist()
    return {"type": "Polygon", "coordinates": [_positions([*ring, ring[0]])]}


def _positions(points: Iterable[Any]) -> list[tuple[float, float]]:
    return [degrees(*point) for point in points]
