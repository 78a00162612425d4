"""What a picture or a video may be asked to show."""

from typing import Self

from pydantic import BaseModel, Field, model_validator

from renderer.choices import WIDEST_VIEW_M, RendererName
from worldwright.inputs import MIN_MAP_PIXELS, MapView

MAX_LENS_PIXELS = 1_024


class Picture(MapView, frozen=True):
    renderer: RendererName = Field("reference", description=f"The learned ones draw spans up to {WIDEST_VIEW_M} m.")

    @model_validator(mode="after")
    def _is_within_reach(self) -> Self:
        if self.renderer != "reference" and self.span > WIDEST_VIEW_M:
            raise ValueError(
                f"{self.renderer} draws a `span` of up to {WIDEST_VIEW_M} m, not {self.span:g}; reference draws any"
            )
        return self


class Lens(BaseModel, frozen=True):
    """For a camera that moves."""

    renderer: RendererName
    span: float = Field(ge=1, le=WIDEST_VIEW_M)
    size: int = Field(ge=MIN_MAP_PIXELS, le=MAX_LENS_PIXELS)
