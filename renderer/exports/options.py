"""What an export can be asked for. Which options a format takes is in `formats.py`."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, model_validator

from world_record.geometry import WORLD_EDGE_M, Box

MAX_SIDE_M = 65_536
MAX_AREA_M2 = 16_384**2
MAX_SAMPLES = 16_385**2
MAX_SAMPLES_A_SIDE = 65_537
MAX_MAP_PIXELS = 4_096
MAX_TILES_A_SIDE = 32

Engine = Literal["unity", "unreal", "godot"]
Finite = Annotated[float, Field(allow_inf_nan=False)]
Edge = Annotated[Finite, Field(ge=-WORLD_EDGE_M, le=WORLD_EDGE_M)]
Corners = tuple[Edge, Edge, Edge, Edge]
_Tiles = Annotated[int, Field(ge=1, le=MAX_TILES_A_SIDE)]


class ExportOptions(BaseModel, frozen=True, extra="forbid"):
    bbox: Corners = Field(description="x0, y0, x1, y1, from south-west to north-east.")
    preset: Engine | None = Field(None, description="Gives a heightmap a size and a row order that the engine takes.")
    resolution: Finite | None = Field(None, ge=0.1, le=1024, description="Metres a sample or a cell; 1 if left out.")
    tiles: tuple[_Tiles, _Tiles] | None = Field(None, description="Cuts a heightmap into so many across and down.")
    masks: bool | None = Field(None, description="Biome, road and water masks; on with a preset if left out.")
    height_range: tuple[Finite, Finite] | None = Field(
        None, description="The heights of 0 and 65535; the box's lowest and highest if left out."
    )
    size: int | None = Field(None, ge=64, le=MAX_MAP_PIXELS, description="Pixels along a map's longer side.")
    part_of: Corners | None = Field(
        None, description="A larger box that is exported in pieces, of which exactly one gets each object."
    )

    @model_validator(mode="after")
    def _is_a_box(self) -> Self:
        width_m, length_m = self.extent_m
        if min(width_m, length_m) <= 0:
            raise ValueError("bbox runs from south-west to north-east: x0 < x1 and y0 < y1")
        if max(width_m, length_m) > MAX_SIDE_M or width_m * length_m > MAX_AREA_M2:
            raise ValueError(
                f"bbox is {width_m:,.0f} by {length_m:,.0f} m; one export takes {MAX_AREA_M2 / 1e6:.0f} km² and "
                f"{MAX_SIDE_M:,} m a side, and `worldwright bake` does larger areas in pieces"
            )
        if self.height_range and self.height_range[0] >= self.height_range[1]:
            raise ValueError("height_range is the lowest height, then a higher one")
        return self

    @property
    def box(self) -> Box:
        return Box(*self.bbox)

    @property
    def extent_m(self) -> tuple[float, float]:
        return self.bbox[2] - self.bbox[0], self.bbox[3] - self.bbox[1]

    @property
    def spacing_m(self) -> float:
        return self.resolution or 1.0
