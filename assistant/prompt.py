"""What a model is told. Nothing stored in a world ever reaches it, so no name or sign can act as an instruction."""

from importlib.resources import files

from pydantic import BaseModel

from assistant.decision import CHOICES, Action
from assistant.results import Memory
from world_record.catalogue import KINDS


class Turn(BaseModel, frozen=True):
    """The user message, as JSON: the designer's words stay data."""

    command: str
    previous: tuple[Action, ...] = ()
    open_question: str | None = None

    @classmethod
    def of(cls, text: str, memory: Memory | None) -> "Turn":
        if memory is None:
            return cls(command=text)
        return cls(command=text, previous=memory.actions, open_question=memory.waiting)


def system_prompt() -> str:
    guide = files("assistant").joinpath("prompt.md").read_text(encoding="utf-8")
    choices = "\n".join(f"- {role}: {', '.join(allowed)}" for role, allowed in CHOICES.items())
    kinds = ", ".join(name.replace("_", " ") for name in KINDS if name != "group")
    return (
        f'{guide}\nThe choices of each role (every other role takes "none"):\n{choices}\n\nKinds of object: {kinds}.\n'
    )
