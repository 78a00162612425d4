"""The editor's page and its files, as `hatch_build.py` bundles them."""

import base64
import hashlib
import mimetypes
from pathlib import Path

from fastapi import APIRouter, HTTPException
from fastapi.responses import FileResponse, HTMLResponse, Response

BUNDLE = Path(__file__).parents[1] / "bundle"
NOTE_STYLE = (
    "body{max-width:36em;margin:14vh auto;padding:0 1.5em;font:16px/1.5 system-ui,sans-serif;color:#ebf0f4;"
    "background:#12171d}li{margin:.5em 0}a,code{color:#7fd1ae}code{display:inline-block}"
)
NOTE_STYLE_HASH = base64.b64encode(hashlib.sha256(NOTE_STYLE.encode()).digest()).decode()
POLICY = (
    f"default-src 'none'; script-src 'self'; style-src 'self' 'sha256-{NOTE_STYLE_HASH}'; img-src 'self' blob: data:; "
    "connect-src 'self' blob:; worker-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
GUARDS = {"Content-Security-Policy": POLICY, "X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin"}
MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css"}
"""Spelled out, since Windows' registry may call a script plain text."""
NOT_BUILT = f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>{NOTE_STYLE}</style>
<link rel="icon" href="data:,">
<title>Worldwright: the editor is not built</title>
<h1>The editor is not built</h1>
<p>The server is running, but this install has no editor: Node.js was missing or too old when Worldwright was
installed, or npm could not fetch its packages.</p>
<ol>
<li>Install <b>Node.js 20.19 or newer</b>, which comes with npm.</li>
<li>In a checkout, run <code>npm ci</code> and <code>npm run build</code> in the folder <code>editor</code>.
Otherwise repeat your <code>pip install</code> with <code>--force-reinstall --no-deps --no-cache-dir</code>.</li>
<li>Reload this page.</li>
</ol>
<p>Everything else works now: the command line, the library and the <a href="docs">REST API</a>.</p>
</html>
"""

router = APIRouter(include_in_schema=False)


@router.api_route("/", methods=["GET", "HEAD"])
def get_editor() -> Response:
    page = BUNDLE / "index.html"
    return HTMLResponse(
        page.read_text("utf-8") if page.exists() else NOT_BUILT, headers=GUARDS | {"Cache-Control": "no-cache"}
    )


@router.get("/assets/{name}")
def get_editor_file(name: str) -> Response:
    file = next((file for file in BUNDLE.glob("assets/*") if file.name == name), None)
    if file is None:
        raise HTTPException(404, "The editor has no such file. Reload the page.")
    # A file's name holds a hash of its content.
    headers = GUARDS | {"Cache-Control": "public, max-age=31536000, immutable"}
    return FileResponse(file, headers=headers, media_type=MEDIA_TYPES.get(file.suffix) or mimetypes.guess_type(name)[0])
