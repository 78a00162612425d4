"""A small, fast second reader of commands: MiniLM with a head that points at words.

It drafts a whole Decision in milliseconds, so that the language model can check it in one pass instead of one for each
token. It also sees the words on both sides of a phrase, and so makes other mistakes than the language model does.
"""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from assistant.embedded.short_form import FIRST_WORD, MARK_PARTS, MARKS, PARTS_OF_MARKS, PHRASE_MARKS, Command, Step

HEAD_WIDTH = 192
IMPOSSIBLE = -1e4
_MAX_PIECES_A_WORD = 3
_LAYER_NAMES = {
    "self_attn.out_proj.": "attention.output.dense.",
    "norm1.": "attention.output.LayerNorm.",
    "linear1.": "intermediate.dense.",
    "linear2.": "output.dense.",
    "norm2.": "output.LayerNorm.",
}


class Encoder(nn.Module):
    """BERT, in torch's own layers. The embeddings stay as downloaded."""

    def __init__(self, files: Mapping[str, Path]) -> None:
        super().__init__()
        config = json.loads(files["config.json"].read_text(encoding="utf-8"))
        weights = load_file(files["model.safetensors"])
        self.width, epsilon = config["hidden_size"], config["layer_norm_eps"]
        self.tokenizer = Tokenizer.from_file(str(files["tokenizer.json"]))
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.pieces = (
            weights["embeddings.word_embeddings.weight"] + weights["embeddings.token_type_embeddings.weight"][0]
        )
        self.positions = weights["embeddings.position_embeddings.weight"]
        self.norm = nn.LayerNorm(self.width, epsilon)
        self.norm.load_state_dict({part: weights[f"embeddings.LayerNorm.{part}"] for part in ("weight", "bias")})
        self.layers = nn.ModuleList()
        for index in range(config["num_hidden_layers"]):
            layer = nn.TransformerEncoderLayer(
                self.width,
                config["num_attention_heads"],
                config["intermediate_size"],
                0.1,
                "gelu",
                epsilon,
                batch_first=True,
            )
            layer.dropout.p = 0  # BERT has none inside its feed-forward block
            layer.load_state_dict(_layer_weights(weights, f"encoder.layer.{index}."))
            self.layers.append(layer)

    def forward(self, commands: Sequence[Command]) -> Tensor:
        """For each command: the state of the whole, one for each word, then one for its end."""
        rows, starts = zip(*(self._cut(command) for command in commands), strict=True)
        pieces = pad_sequence(list(rows), batch_first=True, padding_value=-1)
        states = self.norm(self.pieces[pieces] + self.positions[: pieces.shape[1]])
        for layer in self.layers:
            states = layer(states, src_key_padding_mask=pieces < 0)
        return _at(states, pad_sequence(list(starts), batch_first=True))

    def _cut(self, command: Command) -> tuple[Tensor, Tensor]:
        words = [self.tokenizer.encode(word.read_as, add_special_tokens=False).ids for word in command.words]
        opening, closing, unknown = ([self.tokenizer.token_to_id(name)] for name in ("[CLS]", "[SEP]", "[UNK]"))
        parts = [opening, *(pieces[:_MAX_PIECES_A_WORD] or unknown for pieces in words), closing]
        starts = torch.tensor([0, *map(len, parts[:-1])]).cumsum(0)
        return torch.tensor([piece for part in parts for piece in part]), starts


def _layer_weights(weights: Mapping[str, Tensor], prefix: str) -> dict[str, Tensor]:
    renamed = {}
    for part in ("weight", "bias"):
        inputs = [weights[f"{prefix}attention.self.{name}.{part}"] for name in ("query", "key", "value")]
        renamed[f"self_attn.in_proj_{part}"] = torch.cat(inputs)
        renamed |= {ours + part: weights[prefix + theirs + part] for ours, theirs in _LAYER_NAMES.items()}
    return renamed


def _at(states: Tensor, indexes: Tensor) -> Tensor:
    return states[torch.arange(len(states))[:, None], indexes]


class Head(nn.Module):
    """Scores the next step. A mark's score sums over the words that could start its phrase or give it away."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.parts_of_marks = torch.tensor(PARTS_OF_MARKS)
        self.takes_phrase = torch.tensor([mark in PHRASE_MARKS or "." in mark for mark in MARKS])
        self.narrow = nn.Linear(width, HEAD_WIDTH)
        self.mark_inputs = nn.Parameter(torch.randn(len(MARK_PARTS), HEAD_WIDTH) * 0.3)
        self.history = nn.GRU(2 * HEAD_WIDTH, HEAD_WIDTH, batch_first=True)
        self.starts, self.cues = nn.Linear(width, len(MARK_PARTS)), nn.Linear(width, len(MARK_PARTS))
        self.skip, self.goes_on = nn.Linear(width, 1), nn.Linear(width, 1)
        self.from_history = nn.Linear(HEAD_WIDTH, len(MARK_PARTS) + 1)
        self.queries = nn.Linear(HEAD_WIDTH, 2 * HEAD_WIDTH)

    def forward(self, encoded: Tensor, lengths: Tensor, taken: Tensor) -> Tensor:
        """Log-probabilities of the step that follows each of `taken`, which opens with END for "nothing yet"."""
        words, narrow = encoded[:, 1:], self.narrow(encoded)
        is_word, mark = taken >= FIRST_WORD, taken.clamp(max=FIRST_WORD - 1)
        used = (taken - FIRST_WORD + 1).clamp(min=0).cummax(1).values
        last = torch.where(is_word[..., None], _at(narrow, used), (self.parts_of_marks @ self.mark_inputs)[mark])
        history = self.history(torch.cat([last + narrow[:, :1], _at(narrow, used + 1)], -1))[0]
        from_history = self.from_history(history)
        start_query, cue_query = self.queries(history).div(HEAD_WIDTH**0.5).chunk(2, -1)

        index = torch.arange(words.shape[1])
        ahead = index - used[..., None]
        beyond = (index > lengths[:, None])[:, None]
        # Starting at a word means skipping those before it; the end of the command counts as one more word.
        skips = functional.logsigmoid(self.skip(words)[..., 0])
        skipped = skips.cumsum(1) - skips
        reach = skipped[:, None] - skipped.gather(1, used)[..., None] + start_query @ narrow[:, 1:].mT
        starts = (self.starts(words) @ self.parts_of_marks.T)[:, None] + reach.masked_fill(
            (ahead < 0) | beyond, IMPOSSIBLE
        )[..., None]
        heed = (cue_query @ narrow[:, 1:].mT - 0.2 * ahead.abs()).masked_fill(beyond, IMPOSSIBLE)
        cues = (self.cues(words) @ self.parts_of_marks.T)[:, None] + heed[..., None]
        marks = torch.logaddexp(starts, cues).logsumexp(2) + from_history[..., :-1] @ self.parts_of_marks.T

        first_word = starts.gather(3, mark[..., None, None].expand(-1, -1, len(index), 1))[..., 0]
        first_word = first_word.masked_fill(~self.takes_phrase[mark][..., None], IMPOSSIBLE)
        next_word = self.goes_on(words)[:, None, :, 0].masked_fill(ahead != 0, IMPOSSIBLE)
        word_scores = torch.where(is_word[..., None], next_word, first_word) + from_history[..., -1:]
        word_scores = word_scores.masked_fill((index >= lengths[:, None])[:, None], IMPOSSIBLE)
        return torch.cat([marks, word_scores[..., :-1]], -1).log_softmax(-1)


class Tagger(nn.Module):
    def __init__(self, files: Mapping[str, Path]) -> None:
        super().__init__()
        self.encoder = Encoder(files)
        self.head = Head(self.encoder.width)

    def odds(self, commands: Sequence[Command], encoded: Tensor, taken: Sequence[Sequence[Step]]) -> Tensor:
        """For each command, the log-probabilities of its first step and of the one after each step taken."""
        steps = pad_sequence([torch.tensor([0, *steps]) for steps in taken], batch_first=True)
        return self.head.forward(encoded, torch.tensor([len(command.words) for command in commands]), steps)
