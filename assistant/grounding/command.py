"""One command from its Decision to its result, with what the conversation remembers."""

from collections.abc import Sequence

from pydantic import ValidationError

from assistant.decision import Act, Action, Decision, Question
from assistant.grounding import dialogue
from assistant.grounding.scene import HaltError, Scene, refuse
from assistant.grounding.verbs import carry_out
from assistant.phrases.quantities import read_count
from assistant.replies import report
from assistant.results import Context, Grounded, Memory, Option
from assistant.view import WorldView
from world_record.errors import EditError, LimitError

ASK_ABOVE_OBJECTS = 50
MOST_STEPS = 100
_OFFER = (
    "I can build, move, change and remove things, shape the ground, give creatures orders and answer questions, as in "
    '"build a bridge here", "paint the tower red" or "how far is the village?"'
)
_EXAMPLES = tuple(Option(label=label) for label in ("build a house here", "plant five oaks around me", "what is here?"))
_YES_OR_NO = Option(label="yes"), Option(label="no")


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


def put_to_the_designer(grounded: Grounded, view: WorldView, memory: Memory) -> Grounded:
    """Says what a doubtful reading would do, and waits for a yes."""
    kept = {"focus": memory.focus, "last_move": memory.last_move, "version": None}
    waiting = grounded.memory.model_copy(update=kept | {"waiting": "confirmation", "options": _YES_OR_NO})
    later, changes = view.after(grounded.edits)
    effect = report(changes, later.find)
    message = f'I\'m not sure that I understood, so nothing changed yet. My best reading gives: "{effect}" Go ahead?'
    return Grounded("needs_clarification", message, options=_YES_OR_NO, memory=waiting)


def _without_question(memory: Memory) -> Memory:
    return Memory(focus=memory.focus, last_move=memory.last_move) if memory.waiting else memory


def _act(actions: Sequence[Action], context: Context, view: WorldView, memory: Memory) -> Grounded:
    first = actions[0]
    if first.verb in ("undo", "redo") and len(actions) == 1:
        steps = min(read_count(first.phrase("count", "amount")) or 1, MOST_STEPS)
        return Grounded("undo" if first.verb == "undo" else "redo", steps=steps, memory=Memory(focus=memory.focus))
    scene = Scene(view, context, memory)
    try:
        actions = (*dialogue.in_full(scene, first), *actions[1:])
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


def _waiting(scene: Scene, actions: Sequence[Action], **question: object) -> Memory:
    if not actions or actions[0].verb in dialogue.LEANING_VERBS:  # the answer itself failed, so the old question stands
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
    if changed > max(0 if scene.danger else ASK_ABOVE_OBJECTS, scene.confirmed):
        memory = _waiting(scene, actions, waiting="confirmation", options=_YES_OR_NO, confirmable=changed)
        question = f"{scene.danger or f'That would change {changed:,} objects.'} Go ahead?"
        return Grounded("needs_clarification", question, options=_YES_OR_NO, memory=memory)
    memory = Memory(
        actions=tuple(actions),
        context=scene.context,
        chosen=scene.chosen,
        focus=scene.focus or scene.memory.focus,
        together=tuple(scene.touched) if len(scene.touched) <= ASK_ABOVE_OBJECTS else (),
        earlier_focus=scene.memory.focus,
        version=next_version if scene.edits else None,
        last_move=scene.last_move or scene.memory.last_move,
    )
    return Grounded("edit" if scene.edits else "answered", " ".join(scene.said), scene.edits, memory=memory)
