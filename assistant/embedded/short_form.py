"""A Decision as the embedded model writes it: one token for each verb or role, and phrases copied from the command.

"put three pines north of the well" becomes `<create> <thing> three pines <place.north> the well <end>`, a tenth of the
tokens of its JSON. The marks and the grammar are derived from the Decision's schema.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from typing import get_args

from llguidance import LLMatcher, LLTokenizer
from tokenizers import Tokenizer

from assistant.decision import CHOICES, WITHOUT_ACTIONS, Act, Decision, Question, Role, Verb

END = "end"
VERB_MARKS: tuple[str, ...] = get_args(Verb)
PHRASE_MARKS = tuple(role for role in get_args(Role) if role not in CHOICES)
CHOICE_MARKS = tuple(f"{role}.{choice}" for role, choices in CHOICES.items() for choice in choices)
MARKS = (END, *WITHOUT_ACTIONS, *VERB_MARKS, *PHRASE_MARKS, *CHOICE_MARKS)

_WORD = re.compile(
    r"(?P<color>#[0-9a-f]{6}\b)|(?P<number>(?:(?<![\w)])-)?\d+(?:,\d{3}\b)*(?:\.\d+)?)|['\u2019]?(?<=\w['\u2019])[^\W\d]+|[^\W\d]+|\S",
    re.IGNORECASE,
)
# Digits cost a token each and their value never decides a label, so the model reads each number as one word.
_NUMBER_STAND_INS = ("ten", "twenty", "thirty", "forty", "fifty", "sixty", "twelve", "fifteen", "eighty", "ninety")
_MAX_TOKENS_A_WORD = 4


@dataclass(frozen=True)
class Word:
    start: int
    end: int
    tokens: tuple[int, ...]


@dataclass(frozen=True)
class Command:
    """A command's text, cut into the words that a phrase may start and end on."""

    text: str
    words: tuple[Word, ...]

    @property
    def tokens(self) -> list[int]:
        return _tokens(self.words)

    def quote(self, run: Sequence[Word]) -> str:
        return self.text[run[0].start : run[-1].end] if run else ""


class ShortForm:
    def __init__(self, tokenizer_file: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(tokenizer_file))
        self._tokenizer.add_special_tokens([f"<|{mark}|>" for mark in MARKS])
        self._ids = {mark: self._tokenizer.token_to_id(f"<|{mark}|>") for mark in MARKS}
        self._marks = {token: mark for mark, token in self._ids.items()}
        self.end = self._ids[END]
        self.opening = self.encode("<|im_start|>user\n")
        self.separator = self.encode("\n")
        self._guide_tokenizer = LLTokenizer(self._tokenizer.to_str(), slices=[])

    def encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def split(self, text: str) -> Command:
        folded = text.lower().split()
        numbers = cycle([word for word in _NUMBER_STAND_INS if word not in folded] or _NUMBER_STAND_INS)
        words = []
        for match in _WORD.finditer(text):
            read_as = next(numbers) if match["number"] else "crimson" if match["color"] else match[0].lower()
            space = " " if read_as[0].isalpha() or text[match.start() - 1 : match.start()].isspace() else ""
            tokens = self.encode(space + read_as.replace("\u2019", "'"))[:_MAX_TOKENS_A_WORD]
            words.append(Word(match.start(), match.end(), tuple(tokens)))
        return Command(text, tuple(word for word in words if word.tokens))

    def matcher(self, command: Command) -> LLMatcher:
        """Allows exactly the Decisions whose phrases are runs of the command's words, in the command's order."""

        def one_of(marks: Iterable[str]) -> str:
            return f"<[{','.join(str(self._ids[mark]) for mark in marks)}]>"

        end, verb, last = one_of([END]), one_of(VERB_MARKS), len(command.words)
        rules = [
            f"start: {one_of(WITHOUT_ACTIONS)} {end} | {verb} rest0",
            # The token sets must not overlap: llguidance gives each token to one set only.
            f"bare: {verb} | {one_of(CHOICE_MARKS)}",
            f"role: {one_of(PHRASE_MARKS)} | {one_of(CHOICE_MARKS)}",
            f"rest{last}: {end} | bare rest{last}",
        ]
        for index, word in enumerate(command.words):
            spelled, after = " ".join(f"<[{token}]>" for token in word.tokens), index + 1
            rules += [
                f"rest{index}: {end} | bare rest{index} | role from{index}",
                f"from{index}: word{index}" + (f" | from{after}" if after < last else ""),
                f"word{index}: {spelled} rest{after}" + (f" | {spelled} word{after}" if after < last else ""),
            ]
        matcher = LLMatcher(self._guide_tokenizer, LLMatcher.grammar_from_lark("\n".join(rules)), log_level=0)
        if matcher.is_error():
            raise ValueError(matcher.get_error())
        return matcher

    def write(self, command: Command, decision: Decision) -> list[int]:
        """The tokens of a Decision. Raises ValueError if a phrase is not a run of the command's words."""
        meaning = decision.meaning
        if not isinstance(meaning, Act):
            return [self._ids[meaning.about if isinstance(meaning, Question) else meaning.reason], self.end]
        tokens, words = [], command.words
        for action in meaning.actions:
            tokens.append(self._ids[action.verb])
            for argument in action.arguments:
                tokens.append(self._ids[argument.role + ("" if argument.choice == "none" else f".{argument.choice}")])
                if argument.phrase:
                    first, after = _first_run(words, command.quote, argument.phrase)
                    tokens += _tokens(words[first:after])
                    words = words[after:]
        return [*tokens, self.end]

    def read(self, command: Command, tokens: Sequence[int]) -> Decision:
        """The Decision that the tokens spell, with its phrases as the designer typed them."""
        marked: list[tuple[str, list[int]]] = []
        for token in tokens:
            if token in self._marks:
                marked.append((self._marks[token], []))
            else:
                marked[-1][1].append(token)
        labelled, words = [], command.words
        for mark, spelled in marked[:-1]:
            first, after = _first_run(words, _tokens, spelled) if spelled else (0, 0)
            labelled.append((mark, command.quote(words[first:after])))
            words = words[after:]
        return Decision.from_labels(labelled)


def _tokens(run: Sequence[Word]) -> list[int]:
    return [token for word in run for token in word.tokens]


def _first_run(words: Sequence[Word], spell: Callable[[Sequence[Word]], object], wanted: object) -> tuple[int, int]:
    for first in range(len(words)):
        for after in range(first + 1, len(words) + 1):
            if spell(words[first:after]) == wanted:
                return first, after
    raise ValueError("a phrase must be a run of whole words of the command")
