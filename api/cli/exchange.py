"""Exports and imports."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import worldwright
from api.cli import terminal
from api.cli.options import AsJson, Author, Db, WorldArgument, finish, signed
from api.cli.versions import Version
from world_record.errors import InputError

app = typer.Typer()

HEIGHTMAP_ENDINGS = (".png", ".r16", ".raw", ".zip")
OBJECT_ENDINGS = (".csv", ".tsv", ".txt", ".geojson", ".json")
PROGRESS_STEPS = 1_000
_STOPPING = (signal.SIGINT, signal.SIGTERM)
_HEIGHTMAPS, _OBJECTS = {"rich_help_panel": "Heightmaps"}, {"rich_help_panel": "Objects"}


def _option(text: str, panel: dict[str, Any], metavar: str | None = None) -> Any:
    return typer.Option(help=text, metavar=metavar, **panel)


@app.command()
def export(
    world: WorldArgument,
    bbox: Annotated[str, typer.Option(metavar="X0,Y0,X1,Y1", help="From south-west to north-east, in metres.")],
    out: Annotated[
        Path,
        typer.Option(
            "--out", "-o", metavar="FILE", help="Its ending picks the format: .glb .png .r16 .tmj .geojson .map.png"
        ),
    ],
    format: Annotated[str | None, typer.Option(metavar="NAME", help="glb, png, r16, tmj, geojson or map.")] = None,
    version: Version = None,
    tick: Annotated[int | None, typer.Option(help="The present if left out.")] = None,
    resolution: Annotated[float | None, typer.Option(help="Metres a sample, or a Tiled tile; 1 if left out.")] = None,
    size: Annotated[int | None, typer.Option(help="Pixels along a labelled map's longer side.")] = None,
    preset: Annotated[
        Literal["unity", "unreal", "godot"] | None, _option("Its size, row order, masks and numbers.", _HEIGHTMAPS)
    ] = None,
    tiles: Annotated[str | None, _option("Cut it into tiles that share their borders.", _HEIGHTMAPS, "4x2")] = None,
    masks: Annotated[bool | None, _option("Biome, road and water masks; on with a preset.", _HEIGHTMAPS)] = None,
    height_range: Annotated[str | None, _option("The heights of 0 and 65535.", _HEIGHTMAPS, "LOW,HIGH")] = None,
    db: Db = None,
) -> None:
    """Write a box of a world as a glTF scene, a heightmap, a Tiled map, GeoJSON or a labelled map."""
    options = _given(
        resolution=resolution,
        size=size,
        preset=preset,
        masks=masks,
        tiles=tiles and ([tiles, tiles] if tiles.isdecimal() else tiles.lower().replace("x", ",").split(",")),
        height_range=height_range and height_range.split(","),
    )
    with worldwright.Studio(db) as studio, _progress() as progress:
        opened = studio.open(world)
        options |= dict(opened.when(version)) | _given(tick=tick)
        exported = opened.export(out, bbox.split(","), format=format, progress=progress, **options)
    first, *others = exported.files
    beside = f", with {others[0].name}" if len(others) == 1 else f", with {len(others)} more files" if others else ""
    for line in (f"Wrote {first}{beside}, from version {exported.version}.", *exported.notes):
        print(terminal.printable(line))


@app.command("import")
def import_file(
    world: WorldArgument,
    file: Annotated[Path, typer.Argument(help="A heightmap (.png .r16 .raw), or objects (.csv .geojson).")],
    bbox: Annotated[str | None, _option("Where it lies, if it has no sidecar.", _HEIGHTMAPS, "X0,Y0,X1,Y1")] = None,
    min_height: Annotated[float | None, _option("Of black, in metres; 0 if left out.", _HEIGHTMAPS)] = None,
    max_height: Annotated[float | None, _option("Of white, in metres.", _HEIGHTMAPS)] = None,
    blend: Annotated[float | None, _option("Metres outside the box in which it meets the land.", _HEIGHTMAPS)] = None,
    water: Annotated[
        Literal["fit", "keep"] | None, _option("Keep leaves rivers and lakes at their old level.", _HEIGHTMAPS)
    ] = None,
    first_row: Annotated[
        Literal["north", "south"] | None, _option("North if left out; Unity's is south.", _HEIGHTMAPS)
    ] = None,
    columns: Annotated[int | None, _option("Of a RAW file that is not square.", _HEIGHTMAPS)] = None,
    raw: Annotated[Literal["u16le", "u16be", "u8"] | None, _option("A RAW file's samples.", _HEIGHTMAPS)] = None,
    kind: Annotated[str | None, _option("For the objects that name none.", _OBJECTS)] = None,
    units: Annotated[Literal["metres", "degrees"] | None, _option("Of the coordinates.", _OBJECTS)] = None,
    origin: Annotated[str | None, _option("Where the file's (0, 0), or a real place, goes.", _OBJECTS, "X,Y")] = None,
    decimal: Annotated[Literal["point", "comma"] | None, _option("The file's decimal mark.", _OBJECTS)] = None,
    encoding: Annotated[str | None, _option("Of a file that is not Unicode, such as cp1252.", _OBJECTS)] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Preview it, and change nothing.")] = False,
    author: Author = None,
    as_json: AsJson = False,
    db: Db = None,
) -> None:
    """Import a heightmap as the ground of a box, or objects from CSV or GeoJSON, as one change that can be undone."""
    of_ground = _given(
        bbox=bbox,
        min_height=min_height,
        max_height=max_height,
        blend=blend,
        water=water,
        first_row=first_row,
        columns=columns,
        raw=raw,
    )
    of_objects = _given(kind=kind, units=units, origin=origin, decimal=decimal, encoding=encoding)
    ending = file.suffix.casefold()
    if not (ending in HEIGHTMAP_ENDINGS + OBJECT_ENDINGS or of_ground or of_objects):
        raise InputError(
            f"the ending of {file.name!r} does not say what it is; a heightmap ends in {', '.join(HEIGHTMAP_ENDINGS)}, "
            f"and objects in {', '.join(OBJECT_ENDINGS)}"
        )
    is_ground = ending in HEIGHTMAP_ENDINGS or (ending not in OBJECT_ENDINGS and bool(of_ground))
    for stray in of_objects if is_ground else of_ground:
        raise InputError(f"--{stray.replace('_', '-')} does not apply to {'a heightmap' if is_ground else 'objects'}")
    with worldwright.Studio(db) as studio, terminal.busy("Importing"):
        opened, terms = studio.open(world), _given(dry_run=dry_run, **signed(author))
        if is_ground:
            outcome = opened.import_heightmap(file, **of_ground, **terms)
        else:
            outcome = opened.import_objects(file, **of_objects, **terms)
    finish(outcome, as_json)


@contextmanager
def _progress() -> Iterator[Callable[[float], None]]:
    """A signal stops the work at its next report: raised inside a kernel, it would come out as a traceback."""
    caught: list[int] = []

    def report(share: float) -> None:
        if caught:
            raise typer.Exit(128 + caught[0])
        tell(round(share * PROGRESS_STEPS))

    before = {each: signal.signal(each, lambda number, _: caught.append(number)) for each in _STOPPING}
    try:
        with terminal.counting("Exporting", PROGRESS_STEPS) as tell:
            yield report
    finally:
        for each, handler in before.items():
            signal.signal(each, handler)


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}
