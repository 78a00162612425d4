"""Makes the editor's bundle whenever the package is built or installed."""

import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

BUNDLE = "api/bundle"
PATIENCE_S = 900


class EditorBuildHook(BuildHookInterface):  # type: ignore[type-arg]
    """Everything but the editor works without the bundle, so a failure here only warns, and the page explains."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        build_data["artifacts"].append(f"/{BUNDLE}/")
        npm = shutil.which("npm")
        if npm is None:
            self.app.display_warning("npm was not found, so the editor is not built. It needs Node.js 20.19 or newer.")
            return
        try:
            build_editor(npm, root / "editor", root / BUNDLE)
        except subprocess.CalledProcessError as error:
            self.app.display_warning(f"The editor could not be built:\n{error.stdout}{error.stderr}")
        except (OSError, subprocess.TimeoutExpired) as error:
            self.app.display_warning(f"The editor could not be built: {error}")


def build_editor(npm: str, source: Path, bundle: Path) -> None:
    def run(folder: Path, *arguments: str) -> None:
        subprocess.run([npm, *arguments], cwd=folder, check=True, capture_output=True, text=True, timeout=PATIENCE_S)

    with tempfile.TemporaryDirectory() as scratch:
        if not (source / "node_modules" / "vite").exists():
            # In a copy, so that an install leaves no half-filled node_modules for a developer to trip over.
            source = shutil.copytree(source, Path(scratch, "editor"), ignore=shutil.ignore_patterns("node_modules"))
            run(source, "ci", "--omit=dev", "--ignore-scripts")
        built = Path(scratch, "bundle")
        run(source, "run", "build", "--", "--outDir", str(built))
        shutil.rmtree(bundle, ignore_errors=True)
        shutil.copytree(built, bundle)
