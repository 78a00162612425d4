"""A Decision as the embedded model writes it: one mark for each verb or role, and phrases copied from the command.

"put three pines north of the well" becomes `<create> <thing> three pines <place.north> the well <end>`, a tenth of the
tokens of its JSON. The marks and the grammar are derived from the Decision's schema.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from typing import get_args

from llguidance import LLMatcher, LLTokenizer
from tokenizers import Tokenizer

from assistant.decision import CHOICES, WITHOUT_ACTIONS, Act, Decision, Question, Role, Verb
from assistant.phrases.spelling import corrected

VERB_MARKS: tuple[str, ...] = get_args(Verb)
PHRASE_MARKS = tuple(role for role in get_args(Role) if role not in CHOICES)
CHOICE_MARKS = tuple(f"{role}.{choice}" for role, choices in CHOICES.items() for choice in choices)
MARKS = ("end", *WITHOUT_ACTIONS, *VERB_MARKS, *PHRASE_MARKS, *CHOICE_MARKS)
MARK_PARTS = tuple(dict.fromkeys(part for mark in MARKS for part in (*mark.split("."), mark)))
PARTS_OF_MARKS = [[float(part in (*mark.split("."), mark)) for part in MARK_PARTS] for mark in MARKS]
"""A mark's weights are the sum of its parts', so `place.north` and `facing.north` share what is learned about north."""

Step = int
"""An index into MARKS, or FIRST_WORD plus an index into the command's words."""
END = 0
FIRST_WORD = len(MARKS)

_WORD = re.compile(
    r"(?P<quoted>(?<=[\"\u201c])\w[^\s\"\u201d]*(?: +[^\s\"\u201d]+){2,}(?=[\"\u201d](?!\w)))"
    r"|(?P<symbols>(?<=(?<!\w)[\"\u201c])(?![\s,.])[^\"\u201d]{0,80}[^\w\s\"\u201d'\u2019-]"
    r"[^\"\u201d]{0,80}(?=[\"\u201d](?!\w))"
    r"|[^\s\"\u201c]{0,40}[{}<$\\][^\s\"\u201d]{0,80}?(?=[,.!?]?(?:[\s\"\u201d]|$)))"
    r"|(?P<color>#[0-9a-f]{6}\b)"
    r"|(?P<number>(?:(?<![\w)])-)?\d+(?:,000|,\d{3}(?= ?k?m))*(?:\.\d+)?)"
    r"|(?<=\w)['\u2019][^\W\d]+|[^\W\d]+|\S",
    re.IGNORECASE,
)
# A longer quotation is read as one name, so that a sign's text cannot pass for a command. So is `{{7*7}}`, which the
# model might otherwise cut short.
_STAND_INS = {"quoted": "ashford", "symbols": "ashford", "color": "crimson"}
# Digits cost a token each and their value never decides a label, so the model reads each number as one word.
_NUMBER_STAND_INS = ("ten", "twenty", "thirty", "forty", "fifty", "sixty", "twelve", "fifteen", "eighty", "ninety")
_MAX_TOKENS_A_WORD = 4


@dataclass(frozen=True)
class Word:
    start: int
    end: int
    read_as: str
    tokens: tuple[int, ...]


@dataclass(frozen=True)
class Command:
    """A command's text, cut into the words that a phrase may start and end on."""

    text: str
    words: tuple[Word, ...]

    @property
    def tokens(self) -> list[int]:
        return [token for word in self.words for token in word.tokens]

    def quote(self, run: Sequence[Word]) -> str:
        return self.text[run[0].start : run[-1].end] if run else ""


class ShortForm:
    def __init__(self, tokenizer_file: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(tokenizer_file))
        self._tokenizer.add_special_tokens([f"<|{mark}|>" for mark in MARKS])
        self._ids = {mark: self.encode(f"<|{mark}|>")[0] for mark in MARKS}
        self.opening = self.encode("<|im_start|>user\n")
        self.separator = self.encode("\n")
        self._guide_tokenizer = LLTokenizer(self._tokenizer.to_str(), slices=[])

    def encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def split(self, text: str, familiar: Collection[str] = ()) -> Command:
        """A word that the tokenizer does not know whole is read as the `familiar` one that it is a slip for."""
        folded = text.lower().split()
        numbers = cycle([word for word in _NUMBER_STAND_INS if word not in folded] or _NUMBER_STAND_INS)
        words = []
        for match in _WORD.finditer(text):
            read_as = next(numbers) if match["number"] else _STAND_INS.get(match.lastgroup or "", match[0].lower())
            if familiar and read_as.isalpha() and len(self.encode(" " + read_as)) > 1:
                read_as = corrected(read_as, familiar)
            space = " " if read_as[0].isalpha() or text[match.start() - 1 : match.start()].isspace() else ""
            tokens = self.encode(space + read_as.replace("\u2019", "'"))[:_MAX_TOKENS_A_WORD]
            words.append(Word(match.start(), match.end(), read_as, tuple(tokens)))
        return Command(text, tuple(word for word in words if word.tokens))

    def matcher(self, command: Command) -> LLMatcher:
        """Allows exactly the Decisions whose phrases are runs of the command's words, in the command's order."""

        def one_of(marks: Iterable[str]) -> str:
            return f"<[{','.join(str(self._ids[mark]) for mark in marks)}]>"

        end, verb, last = one_of([MARKS[END]]), one_of(VERB_MARKS), len(command.words)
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

    def spell(self, command: Command, steps: Iterable[Step]) -> list[int]:
        """The language model's tokens for the steps."""
        spelled = (
            [self._ids[MARKS[step]]] if step < FIRST_WORD else command.words[step - FIRST_WORD].tokens for step in steps
        )
        return [token for tokens in spelled for token in tokens]


def write(command: Command, decision: Decision) -> list[Step]:
    """A Decision's steps. Raises ValueError if a phrase is not a run of the command's words."""
    meaning = decision.meaning
    if not isinstance(meaning, Act):
        return [MARKS.index(meaning.about if isinstance(meaning, Question) else meaning.reason), END]
    steps, used = [], 0
    for action in meaning.actions:
        steps.append(MARKS.index(action.verb))
        for argument in action.arguments:
            steps.append(MARKS.index(argument.label))
            if argument.phrase:
                first, used = _find(command, argument.phrase, used)
                steps += range(FIRST_WORD + first, FIRST_WORD + used)
    return [*steps, END]


def _find(command: Command, phrase: str, used: int) -> tuple[int, int]:
    for first in range(used, len(command.words)):
        for after in range(first + 1, len(command.words) + 1):
            if command.quote(command.words[first:after]) == phrase:
                return first, after
    raise ValueError("a phrase must be a run of whole words of the command")


def read(command: Command, steps: Sequence[Step]) -> Decision:
    """The Decision that the steps spell, with its phrases as the designer typed them."""
    marked: list[tuple[str, list[Word]]] = []
    for step in steps[:-1]:
        if step < FIRST_WORD:
            marked.append((MARKS[step], []))
        else:
            marked[-1][1].append(command.words[step - FIRST_WORD])
    return Decision.from_labels([(mark, command.quote(words)) for mark, words in marked])
