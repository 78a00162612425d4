"""Fetches the pretrained models, once."""

import os
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from assistant.errors import UNAVAILABLE, ModelError

LANGUAGE_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
ENCODER_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
FOLDER_VARIABLE = "WORLDWRIGHT_MODELS"
_FILES = ("config.json", "tokenizer.json", "model.safetensors")


class Download(BaseModel):
    """The file that is being fetched."""

    model: str
    done_bytes: int = 0
    total_bytes: int | None = None


_under_way: list[Download] = []


def downloading() -> Download | None:
    return next((download.model_copy() for download in _under_way), None)


def model_files(model: str) -> dict[str, Path]:
    """A model's files by name: from the chosen folder, the Hugging Face cache, or a download with a progress bar."""
    if chosen := os.environ.get(FOLDER_VARIABLE):
        folder = Path(chosen, model.partition("/")[2])
        if missing := [name for name in _FILES if not (folder / name).is_file()]:
            raise ModelError(f"{FOLDER_VARIABLE} names a folder without {folder.name}/{missing[0]}.", UNAVAILABLE)
        return {name: folder / name for name in _FILES}
    return {name: _cached_or_downloaded(model, name) for name in _FILES}


def missing_models() -> list[str]:
    """Those that are yet to be downloaded."""
    from huggingface_hub import try_to_load_from_cache

    def is_here(model: str) -> bool:
        if os.environ.get(FOLDER_VARIABLE):
            return bool(model_files(model))
        return all(isinstance(try_to_load_from_cache(model, name), str) for name in _FILES)

    return [model for model in (LANGUAGE_MODEL, ENCODER_MODEL) if not is_here(model)]


def _cached_or_downloaded(model: str, name: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.utils.tqdm import tqdm

    cached = try_to_load_from_cache(model, name)
    if isinstance(cached, str):
        return Path(cached)
    download = Download(model=model)

    class Bar(tqdm):  # type: ignore[misc, unused-ignore]
        """Counts also where no terminal shows it. A file may have two bars, for bytes received and bytes written."""

        counted = 0

        def update(self, n: float | None = 1) -> Any:
            self.counted += int(n or 0)
            download.total_bytes = download.total_bytes or self.total
            done_bytes = max(download.done_bytes, self.counted)
            download.done_bytes = min(done_bytes, download.total_bytes or done_bytes)
            return super().update(n)

    _under_way.append(download)
    try:
        return Path(hf_hub_download(model, name, tqdm_class=Bar))
    except Exception as error:  # the hub client raises its own, its HTTP library's and the OS's errors
        raise ModelError(
            f"Could not download {model} ({type(error).__name__}). Check the connection and send the command "
            f"again, or set {FOLDER_VARIABLE} to a folder that holds the model. Typed edits need no model.",
            UNAVAILABLE,
        ) from error
    finally:
        _under_way.remove(download)
