"""Loads the kernels and the model in the background, and says how far they are."""

import gc
import logging
import threading
from collections.abc import Callable
from typing import Literal

from pydantic import BaseModel, Field

from api.operating.secrecy import without_secrets
from assistant.embedded.download import Download, downloading
from world_record.errors import WorldwrightError
from worldwright.hosting import Hosting
from worldwright.studio import Studio

log = logging.getLogger(__name__)

Stage = Literal["on demand", "downloading", "warming up", "ready", "failed"]


class Health(BaseModel):
    status: Literal["ok"] = "ok"
    land: Stage
    model: Stage = Field(description="A command sent before it is ready waits for it.")
    download: Download | None = Field(description="While the embedded model is fetched, on its first use.")
    failure: str | None = Field(description="Why a part has failed.")


class WarmUp:
    def __init__(self, studio: Studio) -> None:
        self._hosting = Hosting(studio)
        self._stages: dict[str, Stage] = {"land": "on demand", "model": "on demand"}
        self._failures: dict[str, str] = {}

    def start(self) -> None:
        for part, load in (("land", self._hosting.warm_up_land), ("model", self._hosting.warm_up_model)):
            self._stages[part] = "warming up"
            threading.Thread(target=self._load, args=(part, load), name=f"warm-{part}", daemon=True).start()

    def health(self) -> Health:
        if self._hosting.model_has_answered:  # a command tries a failed download anew
            self._stages["model"] = "ready"
        download = downloading()
        failures = [cause for part, cause in list(self._failures.items()) if self._stages[part] == "failed"]
        return Health(
            land=self._stages["land"],
            model="downloading" if download else self._stages["model"],
            download=download,
            failure=None if download else next(iter(failures), None),
        )

    def _load(self, part: str, load: Callable[[], None]) -> None:
        try:
            load()
        except Exception as error:
            is_ours = isinstance(error, WorldwrightError)
            self._failures[part] = without_secrets(str(error)) if is_ours else "The server's log has the cause."
            self._stages[part] = "failed"
            log.warning("The %s is not ready: %s", part, error, exc_info=not is_ours)
        else:
            gc.freeze()  # or each full collection walks all of torch and numba, and a live world misses two ticks
            self._stages[part] = "ready"
            log.info("The %s is ready", part)
