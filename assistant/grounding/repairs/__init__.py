"""Every repair of a model's reading. A model sees one sentence; these also know the catalogue and the world.

| module | repairs | from |
|---|---|---|
| `phrases` | a phrase that was cut short, or a pronoun for what the sentence has named | the sentence |
| `recoveries` | healing and resetting, heard as another verb | the sentence |
| `clauses` | two actions that are one, one that is two, and a place said once for several | the other actions |
| `roles` | an argument under the wrong role | the catalogue |
| `verbs` | a verb that does not suit its arguments | the catalogue, then the world |

A repair is for a kind of misreading that shows in the Decision. Any other wants more training sentences.
"""

from collections.abc import Sequence

from assistant.decision import Action
from assistant.grounding.repairs.clauses import regrouped
from assistant.grounding.repairs.phrases import as_worded
from assistant.grounding.repairs.roles import with_fitting_roles
from assistant.grounding.repairs.verbs import about_what_exists, with_fitting_verb

__all__ = ["about_what_exists", "as_worded", "repaired"]


def repaired(actions: Sequence[Action]) -> list[Action]:
    """The repairs that need neither the sentence nor the world. `as_worded` comes first, `about_what_exists` last."""
    return [with_fitting_verb(with_fitting_roles(action)) for action in regrouped(actions)]
