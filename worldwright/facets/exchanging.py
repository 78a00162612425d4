"""Exports and imports."""

from collections.abc import Callable, Mapping, Sequence
from hashlib import blake2b
from pathlib import Path
from typing import Any, Unpack, cast

from assistant.replies import report
from renderer.exports.formats import format_of
from renderer.exports.options import ExportOptions
from world_record.edits import Edit, ImportGround
from world_record.errors import InputError
from world_record.features import Change, Stroke
from world_record.geometry import Box
from world_record.store.log import Cause
from world_record.store.worlds import WorldRow
from worldwright.exchange.exporting import Export
from worldwright.exchange.files import read_source, read_with_sidecar, staging
from worldwright.exchange.options import (
    MAX_OBJECTS_BYTES,
    Exported,
    ExportTerms,
    HeightmapOptions,
    HeightmapTerms,
    ObjectOptions,
    ObjectTerms,
    Source,
)
from worldwright.facets.changing import Changing
from worldwright.facets.handle import Terms
from worldwright.inputs import checking
from worldwright.outcome import Outcome
from worldwright.proposals import Proposal
from worldwright.writer import Propose


class Exchanging(Changing):
    def export(
        self,
        path: str | Path,
        bbox: Sequence[float | str],
        *,
        format: str | None = None,
        progress: Callable[[float], None] | None = None,
        **terms: Unpack[ExportTerms],
    ) -> Exported:
        """Writes the box (x0, y0, x1, y1) in the format of the path's ending, whole or not at all.

        `progress` is told now and then the share that is done, and may raise to cancel.
        """
        path = Path(path)
        export = self._prepare_export(path.name, bbox, format=format, **terms)
        with staging(path) as folder:
            output = export.write(folder, progress)
            return Exported(output.publish(path.parent), export.frame.version, output.notes)

    def _prepare_export(
        self, name: str, bbox: Sequence[float | str], *, format: str | None = None, **terms: Unpack[ExportTerms]
    ) -> Export:
        version, tick, chosen = terms.pop("version", None), terms.pop("tick", None), format_of(name, format)
        if len(bbox) != len(Box._fields):
            raise InputError("bbox needs four numbers: x0,y0,x1,y1")
        with checking("export"):
            options = ExportOptions.model_validate({"bbox": tuple(bbox), **terms})
        chosen.check(options)
        frame = self._services.lives.frame(self._now(), version, tick)
        return Export(name, chosen, options, frame, {"id": self.id, "name": self.name})

    def height_range(self, bbox: Sequence[float | str], **terms: Unpack[ExportTerms]) -> tuple[float, float]:
        """The lowest and the highest sample of a heightmap of the box, for exporting pieces under one range."""
        from renderer.exports.heightmap import height_range

        return height_range(self._prepare_export("", bbox, format="r16", **terms).subject())

    def import_heightmap(
        self, source: Source, bbox: Sequence[float | str] | None = None, **terms: Unpack[HeightmapTerms]
    ) -> Outcome:
        """Lays a PNG or RAW heightmap as the ground of a box, as one version. A sidecar beside the file is read too."""
        from world_record.store.height_grids import HeightGrids
        from worldwright.exchange.heightmaps import read_heightmap
        from worldwright.exchange.seating import suitable_blend_m
        from worldwright.exchange.waters import reseated

        data, of_file = read_with_sidecar(source)
        given, write_terms = _split({"bbox": bbox, **terms})
        with checking("import"):
            options = HeightmapOptions.model_validate(of_file | given)
        cause = self._cause("", write_terms)

        def prepare(world: WorldRow) -> Propose:
            heightmap, now = read_heightmap(data, options), self._snapshot(world)
            blend_m = suitable_blend_m(heightmap, now) if options.blend is None else options.blend
            edit = heightmap.edit.model_copy(update={"blend": blend_m})
            blended = f"It meets the land within {blend_m:g} m of that box." if blend_m else ""
            HeightGrids(self._store.database).keep(heightmap.samples)

            def propose(latest: WorldRow) -> Proposal:
                water = reseated(heightmap, blend_m, self._snapshot(latest), keep=options.water == "keep")
                told = cause.model_copy(update={"text": report([Change(None, Stroke(id="", edit=edit))])})
                return self._imported(latest, [edit, *water.edits], told, [blended, *water.remarks, *heightmap.remarks])

            return propose

        return self._write(write_terms, ["import_heightmap", _digest(data), options.model_dump()], prepare)

    def import_objects(self, source: Source, **terms: Unpack[ObjectTerms]) -> Outcome:
        """Makes the objects of a CSV or GeoJSON file, as one version: all of them or, with an error, none."""
        from worldwright.exchange.objects import read_objects

        data, of_file = read_source(source, MAX_OBJECTS_BYTES)
        given, write_terms = _split(terms)
        with checking("import"):
            options = ObjectOptions.model_validate(of_file | given)
        cause = self._cause("", write_terms)

        def prepare(_: WorldRow) -> Propose:
            edits, remarks = read_objects(data, options)
            text = f"Imported {len(edits):,} object{'s' * (len(edits) > 1)} from {options.name or 'a file'}."
            return lambda latest: self._imported(latest, edits, cause.model_copy(update={"text": text}), remarks)

        return self._write(write_terms, ["import_objects", _digest(data), options.model_dump()], prepare)

    def _imported(self, world: WorldRow, edits: Sequence[Edit], cause: Cause, remarks: Sequence[str]) -> Proposal:
        proposal = self._proposer(world).edit(edits, cause)
        summary = cause.text if isinstance(edits[0], ImportGround) else proposal.outcome.message
        return proposal.telling(message=" ".join(filter(None, (summary, *remarks))))


def _split(keywords: Mapping[str, Any]) -> tuple[dict[str, Any], Terms]:
    """An import's own options, and the terms that every change takes."""
    terms = {name: value for name, value in keywords.items() if name in Terms.__annotations__}
    own = {name: value for name, value in keywords.items() if name not in terms and value is not None}
    return own, cast(Terms, terms)


def _digest(data: bytes) -> str:
    return blake2b(data, digest_size=16).hexdigest()
