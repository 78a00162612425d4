"""Fetches the base model, once."""

import os
from pathlib import Path

from assistant.errors import UNAVAILABLE, ModelError

BASE_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
FOLDER_VARIABLE = "WORLDWRIGHT_BASE_MODEL"
_FILES = ("config.json", "tokenizer.json", "model.safetensors")


def base_model_files() -> dict[str, Path]:
    """The base model's files by name: from the chosen folder, the Hugging Face cache, or a download with a progress bar."""
    if folder := os.environ.get(FOLDER_VARIABLE):
        if missing := [name for name in _FILES if not Path(folder, name).is_file()]:
            raise ModelError(f"{FOLDER_VARIABLE} names a folder without {', '.join(missing)}.", UNAVAILABLE)
        return {name: Path(folder, name) for name in _FILES}
    return {name: _cached_or_downloaded(name) for name in _FILES}


def _cached_or_downloaded(name: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(BASE_MODEL, name)
    if isinstance(cached, str):
        return Path(cached)
    try:
        return Path(hf_hub_download(BASE_MODEL, name))
    except Exception as error:  # the hub client raises its own, its HTTP library's and the OS's errors
        raise ModelError(
            f"Could not download {BASE_MODEL} ({type(error).__name__}). Check the connection and send the command "
            f"again, or set {FOLDER_VARIABLE} to a folder that holds the model. Typed edits need no model.",
            UNAVAILABLE,
        ) from error
