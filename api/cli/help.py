"""`worldwright --help`, with the commands in groups by what one wants to do."""

from typing import Any

from typer.core import TyperGroup

GROUPS = {
    "Start here": ("serve", "doctor"),
    "Edit worlds": ("new", "worlds", "say", "run", "accept", "undo", "redo", "step", "kinds"),
    "Look at them": ("map", "view", "record", "check"),
    "History and branches": ("history", "checkpoint", "diff", "revert", "fork", "merge"),
    "Find out what happened": ("blame", "bisect", "replay", "changes"),
    "Take them in and out": ("export", "import", "archive", "unarchive", "weights", "bake", "mcp"),
    "Run it for a team": ("tokens", "backup", "restore"),
    "Train the learned parts": ("assistant", "engine", "renderer"),
}
OTHERS = "More"


class GroupedCommands(TyperGroup):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        titles = {name: title for title, names in GROUPS.items() for name in names if name in self.commands}
        titles |= {name: OTHERS for name in self.commands if name not in titles}
        self.commands = {name: self.commands[name] for name in titles}
        for name, title in titles.items():
            self.commands[name].rich_help_panel = title  # type: ignore[attr-defined]
