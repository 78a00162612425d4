import json
import math

import numpy as np
import pytest

from tests.worldwright.test_manual import examples
from world_record.errors import InputError, LimitError
from worldwright.exchange.objects import read_objects
from worldwright.exchange.options import ObjectOptions

CLEAN = "kind,name,x,y,height,color,loot\ntower,Wächter,1200.5,-80,12.25,red,2.5\ntree,,3,4,,,\n"
SEMICOLONS = "kind;name;x;y;height;color;loot\ntower;Wächter;1200,5;-80;12,25;red;2,5\ntree;;3;4;;;\n"
AS_SAVED = {
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16 and tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "semicolons and decimal commas": SEMICOLONS.encode(),
    "grouped thousands": SEMICOLONS.replace("1200,5", "1.200,5").encode(),
    "quoted commas": CLEAN.replace("1200.5", '"1,200.5"').encode(),
    "a title, a hint and gaps": f"Props, level 3\nsep=;\n;;;\n{SEMICOLONS};;;;;;\n\n".encode(),
    "other case and names": CLEAN.title().replace("Kind,Name,X", "TYPE, name ,x (m)").replace("lor", "lour").encode(),
    "units and a typeset minus": CLEAN.replace("12.25", "12.25 m").replace("-80", "\u221280").encode(),
    "a second header": CLEAN.replace("tree", "kind,name,x,y,height,color,loot\ntree").encode(),
}  # fmt: skip


def edits_of(content, **options):
    content = content if isinstance(content, bytes) else content.encode()
    return read_objects(content, ObjectOptions(**options)).edits


def collection(*features, **members):
    listed = [
        {"type": "Feature", "properties": properties, "geometry": {"type": sort, "coordinates": coordinates}}
        for sort, coordinates, properties in features
    ]
    return json.dumps({"type": "FeatureCollection", "features": listed, **members})


def test_a_spreadsheet_becomes_objects_in_one_version(meadow, tmp_path):
    (tmp_path / "props.csv").write_text(CLEAN, encoding="utf-8")

    outcome = meadow.import_objects(tmp_path / "props.csv", idempotency_key="once")

    tower, tree = map(meadow.find, outcome.created)
    assert (tower.name, tower.at, tree.kind) == ("Wächter", (1200.5, -80), "tree")
    assert tower.attributes == {"height": 12.25, "color": "red", "loot": 2.5}
    assert "attributes of your own: loot" in outcome.message
    assert meadow.import_objects(tmp_path / "props.csv", idempotency_key="once").version == 1
    assert next(meadow.history()).text == "Imported 2 objects from props.csv."
    assert sorted(meadow.undo().removed) == sorted(outcome.created)


@pytest.mark.parametrize("way", AS_SAVED)
def test_a_table_reads_the_same_however_it_was_saved(way):
    assert edits_of(AS_SAVED[way]) == edits_of(CLEAN)


def test_options_settle_what_a_file_leaves_open():
    assert edits_of(CLEAN.encode("cp1252"), encoding="cp1252") == edits_of(CLEAN)
    assert edits_of("x;y\n1.200;5", kind="rock", decimal="comma", origin=(10, 10))[0].at == (1210, 15)
    assert edits_of("kind;x;y\nrock;1,200;0,5")[0].at == (1.2, 0.5)


def test_a_table_can_hold_lines_areas_and_a_designers_words():
    road, wall, lake, pine = edits_of(
        'kind,x,y,radius,path\nroad,,,,"LINESTRING (0 0, 9 9.5)"\nwall,,,,0 0; 5 0\nlake,1,2,30,\nPine,3,4,,'
    )
    assert (road.path, wall.path, lake.radius) == (((0, 0), (9, 9.5)), ((0, 0), (5, 0)), 30)
    assert (pine.kind, pine.attributes.species) == ("tree", "pine")


def test_exported_geojson_comes_back_as_the_same_objects(studio, hamlet, out):
    hamlet.export(out / "w.geojson", (0, 0, 128, 128))
    other = studio.create("Other", preset="blank")

    other.import_objects(out / "w.geojson")

    def described(world):
        return [item.model_dump(exclude={"id", "rank"}) for item in world.objects((0, 0, 128, 128))]

    assert described(other) == described(hamlet)


@pytest.mark.parametrize("kind", ["forest", "village"])
def test_an_area_that_comes_with_its_members_does_not_grow_them_twice(studio, meadow, out, kind):
    box = (-90, -90, 90, 90)
    meadow.edit({"op": "create", "kind": kind, "name": "Alder", "at": [0, 0], "radius": 30})
    meadow.export(out / "w.geojson", box)
    other = studio.create("Other", preset="blank")

    other.import_objects(out / "w.geojson")

    def described(world):
        return sorted(
            (item.kind, item.name or "", *np.round((item.path or [item.at])[0], 1)) for item in world.objects(box)
        )

    assert described(other) == described(meadow)


def test_a_real_place_keeps_its_distances_about_the_origin_given():
    street = collection(("MultiPoint", [[13.400, 60.0], [13.402, 60.0, 35]], {"Type": "lamp"}))

    west, east = edits_of(street, units="degrees", origin=(500, 0))

    assert (west.at, east.at) == (pytest.approx((444.34, 0), abs=0.01), pytest.approx((555.66, 0), abs=0.01))


def test_a_polygon_in_metres_becomes_an_area_of_its_size_or_a_closed_wall():
    square = [[[200, 0], [240, 0], [240, 40], [200, 40], [200, 0]]]

    lake, wall = edits_of(collection(("Polygon", square, {"kind": "lake"}), ("Polygon", square, {"kind": "wall"})))

    assert (lake.at, math.pi * lake.radius**2) == ((220, 20), pytest.approx(1600, rel=0.01))
    assert wall.path[0] == wall.path[-1] == (200, 0)


FAULTS = {
    "line 4: unknown kind 'towr'; did you mean 'tower'": "Props\nkind,x,y\ntree,1,2\ntowr,1,2",
    "line 2: x: 'abc' is not a number. line 3: `y` is empty": "kind,x,y\ntree,abc,2\ntree,1,",
    "line 2: x: '1.200' could be 1200": "kind;x;y\ntree;1.200;5",
    "line 2 has 5 values": "kind,x,y\ntree,1,5,2,5",
    "line 2: a quote is opened": 'kind,x,y,name\ntree,1,2,"Old\ntree,3,4,New\n',
    "line 2: color: 'reddish'": "kind,x,y,color\ntree,1,2,reddish",
    "line 2: a road is a line": "kind,x,y\nroad,1,2",
    "line 2: it has no `kind`": "x,y\n1,2",
    "line 2 is not UTF-8": CLEAN.encode("cp1252"),
    "more than one column is named x": "kind,x,y,X\ntree,1,2,3",
    "no header was found": "tree,1,2",
    "lists no objects": "kind,x,y\n",
    "save the sheet as CSV": b"PK\x03\x04...",
    "more than 10,000 objects": "kind,x,y\n" + "tree,1,2\n" * 10_001,
    "more than 250,000 points": '{"type": "LineString", "coordinates": [' + "[1,2]," * 250_000,
    "limit of 16 MiB": " " * (16 * 2**20 + 1),
    "not JSON: .* line 2": '{"features": [\n{,}]}',
    "nested too deeply": '{"features":' + "[" * 100_000,
    "not GeoJSON": '{"rows": []}',
    "could be metres or degrees": collection(("Point", [20, 80], {"kind": "tree"})),
    "feature 2: .* is not a position": collection(("Point", [0, 0], {}), ("Point", [math.nan, 0], {})),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_file_that_cannot_be_read_names_the_line_and_the_cause(cause):
    with pytest.raises((InputError, LimitError), match=cause):
        edits_of(FAULTS[cause])


def test_the_manuals_examples_work(meadow, out, monkeypatch):
    monkeypatch.chdir(out)

    meadow.import_objects(examples("export.md", "csv")[0].encode())
    exec(examples("export.md", "python")[0], {"world": meadow})

    assert [item.kind for item in meadow.objects((0, -250, 350, 100))] == ["tower", "tree", "lake", "road"]
    assert meadow.version == 2
