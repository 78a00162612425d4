"""One command from its Decision to its result, with what the conversation remembers."""

from collections.abc import Sequence

from pydantic import ValidationError

from assistant.decision import Act, Action, Decision, Question
from assistant.grounding import dialogue
from assistant.grounding.scene import HaltError, Scene, ask, refuse
from assistant.grounding.verbs import carry_out
from assistant.phrases.quantities import read_count
from assistant.results import Context, Grounded, Memory, Option
from assistant.view import WorldView
from world_record.edits import Revert
from world_record.errors import EditError, LimitError

ASK_ABOVE_OBJECTS = 50
MOST_STEPS = 100
_OFFER = (
    "I can build, move, change and remove things, shape the ground, give creatures orders and answer questions, as in "
    '"build a bridge here", "paint the tower red" or "how far is the village?"'
)
_EXAMPLES = tuple(Option(label=label) for label in ("build a house here", "plant five oaks around me", "what is here?"))
_ADJUSTMENTS = {"look", "name", "compare", "height", "width", "length", "depth", "size", "facing"}


def ground(decision: Decision, context: Context, view: WorldView, memory: Memory | None = None) -> Grounded:
    memory, meaning = memory or Memory(), decision.meaning
    if isinstance(meaning, Act) and meaning.actions:
        return _act(meaning.actions, context, view, memory)
    if isinstance(meaning, Act | Question):
        return Grounded(
            "needs_clarification",
            f"I'm not sure what you mean, so nothing changed. {_OFFER}",
            options=_EXAMPLES,
            memory=memory,
        )
    settled = _without_question(memory)
    match meaning.reason:
        case "negated":
            return Grounded("answered", "All right: nothing changed.", memory=settled)
        case "chat":
            return Grounded("answered", "Noted. Tell me what to build or change next.", memory=memory)
        case "help":
            return Grounded("answered", _OFFER, options=_EXAMPLES, memory=memory)
    return Grounded("refused", f"I can't do that, so nothing changed. {_OFFER}", options=_EXAMPLES, memory=settled)


def _without_question(memory: Memory) -> Memory:
    return Memory(focus=memory.focus, last_move=memory.last_move) if memory.waiting else memory


def _act(actions: Sequence[Action], context: Context, view: WorldView, memory: Memory) -> Grounded:
    first = actions[0]
    if first.verb in ("undo", "redo") and len(actions) == 1:
        steps = min(read_count(first.phrase("count", "amount")) or 1, MOST_STEPS)
        return Grounded("undo" if first.verb == "undo" else "redo", steps=steps, memory=Memory(focus=memory.focus))
    scene = Scene(view, context, memory)
    try:
        actions = (*_in_full(scene, first), *actions[1:])
        carry_out(scene, actions)
    except HaltError as halt:
        return _halted(scene, halt, actions)
    except (EditError, LimitError) as error:
        return _halted(scene, refuse(f"{str(error).rstrip('.')}. Nothing changed."), actions)
    except ValidationError as error:
        fault = error.errors()[0]
        field = next((part for part in reversed(fault["loc"]) if isinstance(part, str)), "that")
        cause = fault["msg"].removeprefix("Value error, ").replace("Input should", "it must")
        return _halted(scene, refuse(f"I can't use that {field}: {cause}. Nothing changed."), actions)
    return _finished(scene, actions, view.version + 1)


def _in_full(scene: Scene, action: Action) -> tuple[Action, ...]:
    """The actions that an answer, a correction or a repeat stands for. It sets the scene back to when they were said."""
    memory = scene.memory
    if action.verb not in ("amend", "again", "confirm", "undo"):
        return (action,)
    if action.verb == "undo":  # "undo that and put a barn there"
        if memory.version is None:
            raise refuse('Send "undo" as a command of its own.')
        scene.revert(Revert(version=memory.version))
        return ()
    if not memory.actions or (action.verb == "confirm" and memory.waiting is None):
        raise ask(f"There is no earlier command or open question in this conversation to go by. {_OFFER}")
    if action.verb == "again":
        return dialogue.merged(memory.actions, action.arguments)
    if memory.waiting:
        return _answered(scene, action)
    if {argument.role for argument in action.arguments} - {"amount"} <= _ADJUSTMENTS and memory.actions[
        -1
    ].verb != "change":
        if action.having(*_ADJUSTMENTS):  # "in red, please" adjusts what was just made
            return (Action(verb="change", arguments=action.arguments),)
    if any(place.choice in ("back", "further") for place in action.having("place")):
        return (Action(verb="move", arguments=action.arguments),)
    return _corrected(scene, action)


def _answered(scene: Scene, answer: Action) -> tuple[Action, ...]:
    memory = scene.memory
    scene.chosen = dict(memory.chosen)
    if answer.verb == "confirm" and memory.waiting == "confirmation":
        scene.context, scene.confirmed = memory.context, memory.confirmable
        return memory.actions
    if memory.asked_about and (ids := dialogue.chosen_options(scene, memory, answer)):
        scene.context = memory.context
        scene.chosen[memory.asked_about] = ids
        return memory.actions
    if (
        memory.asked_about
        and (phrase := answer.phrase("target", "thing"))
        and any(each.phrase == memory.asked_about for action in memory.actions for each in action.arguments)
    ):
        return tuple(
            action.with_arguments(
                [
                    each.model_copy(update={"phrase": phrase}) if each.phrase == memory.asked_about else each
                    for each in action.arguments
                ]
            )
            for action in memory.actions
        )
    return dialogue.merged(memory.actions, answer.arguments)


def _corrected(scene: Scene, correction: Action) -> tuple[Action, ...]:
    """Takes the last command back and says it anew, as one change."""
    memory = scene.memory
    if not correction.arguments:
        raise ask("What should be different?")
    if memory.version is not None:
        scene.revert(Revert(version=memory.version))
    if not correction.first("place"):
        scene.context = memory.context
    if not correction.first("target", "which"):
        scene.chosen = dict(memory.chosen)
        scene.memory = memory.model_copy(update={"focus": memory.earlier_focus})
    return dialogue.merged(memory.actions, correction.arguments)


def _waiting(scene: Scene, actions: Sequence[Action], **question: object) -> Memory:
    if actions[0].verb in ("amend", "confirm", "again"):  # the answer itself failed, so the old question stands
        return scene.memory
    kept = {"focus": scene.memory.focus, "last_move": scene.memory.last_move}
    return Memory.model_validate(
        {"actions": actions, "context": scene.context, "chosen": scene.chosen} | kept | question
    )


def _halted(scene: Scene, halt: HaltError, actions: Sequence[Action]) -> Grounded:
    if halt.status == "refused":
        return Grounded("refused", str(halt), memory=_without_question(scene.memory))
    memory = _waiting(scene, actions, waiting="answer", asked_about=halt.about, options=halt.options)
    return Grounded("needs_clarification", str(halt), options=halt.options, memory=memory)


def _finished(scene: Scene, actions: Sequence[Action], next_version: int) -> Grounded:
    changed = len(scene.touched)
    if changed > max(ASK_ABOVE_OBJECTS, scene.confirmed):
        options = Option(label="yes"), Option(label="no")
        memory = _waiting(scene, actions, waiting="confirmation", options=options, confirmable=changed)
        return Grounded(
            "needs_clarification", f"That would change {changed:,} objects. Go ahead?", options=options, memory=memory
        )
    memory = Memory(
        actions=tuple(actions),
        context=scene.context,
        chosen=scene.chosen,
        focus=scene.focus or scene.memory.focus,
        earlier_focus=scene.memory.focus,
        version=next_version if scene.edits else None,
        last_move=scene.last_move or scene.memory.last_move,
    )
    return Grounded("edit" if scene.edits else "answered", " ".join(scene.said), scene.edits, memory=memory)
