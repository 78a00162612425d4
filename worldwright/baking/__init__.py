"""Work that is cut into pieces, for this process or a Dask cluster."""

from worldwright.baking.areas import AreaJob, bake_area
from worldwright.baking.crews import hired
from worldwright.baking.recordings import RecordingJob, bake_recording

__all__ = ["AreaJob", "RecordingJob", "bake_area", "bake_recording", "hired"]
