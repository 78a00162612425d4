"""How the command line takes a version."""

from typing import Annotated

import typer

FORMS = "A number, a checkpoint's name, latest, or latest~3 for three before that"

Version = Annotated[str | None, typer.Option(metavar="VERSION", help=f"{FORMS}. The newest if left out.")]
