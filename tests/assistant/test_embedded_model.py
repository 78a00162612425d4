import os
import subprocess
import sys

import pytest
import torch
from typer.testing import CliRunner

from api.cli import app
from assistant.embedded import short_form
from assistant.embedded.download import ENCODER_MODEL, LANGUAGE_MODEL, model_files
from assistant.embedded.network import Network
from assistant.embedded.reader import Reader, load_form
from assistant.embedded.tagger import Encoder
from assistant.errors import ModelError
from assistant.gateway import Gateway
from assistant.training.corpus import held_out_lines, training_lines
from assistant.training.markup import MarkupError, parse_line, read_lines
from tests.stand_in import running_stand_in


@pytest.fixture(scope="module")
def form():
    return load_form()


@torch.no_grad()
def test_our_forward_passes_equal_those_of_transformers(form):
    from transformers import AutoModel

    files = model_files(LANGUAGE_MODEL)
    tokens = torch.tensor(form.encode("Build a bridge over the river."))
    causal = torch.ones(len(tokens), len(tokens), dtype=torch.bool).tril()
    ours = Network(files, form.encode)(tokens, torch.arange(len(tokens)), causal, {})
    theirs = AutoModel.from_pretrained(files["config.json"].parent, dtype=torch.float32)(tokens[None])
    assert torch.allclose(ours, theirs.last_hidden_state[0], atol=2e-3)

    files = model_files(ENCODER_MODEL)
    encoder = Encoder(files).eval()
    pieces = torch.tensor([encoder.tokenizer.encode("build a bridge here").ids])
    theirs = AutoModel.from_pretrained(files["config.json"].parent)(pieces)
    assert torch.allclose(encoder([form.split("build a bridge here")]), theirs.last_hidden_state, atol=1e-4)


def test_the_held_out_voices_are_held_out_and_the_rest_can_be_written_under_the_grammar(form):
    lines = training_lines()
    assert len(lines) >= 8000 and len(set(lines) & set(held_out_lines())) < 0.03 * len(held_out_lines())
    for example in map(parse_line, lines[::40]):
        command = form.split(example.text)
        steps = short_form.write(command, example.decision)
        assert short_form.read(command, steps) == example.decision
        assert form.matcher(command).consume_tokens(form.spell(command, steps))


@pytest.mark.parametrize("name", ["{{7*7}}", "<b>", "Ödön's Rest"])
def test_a_name_comes_back_as_it_was_typed(valley, name):
    valley.say(f"rename the well to {name}")
    assert valley["well"].name == name


@pytest.mark.parametrize(
    "text", ["don't delete the mill", "thanks, that looks great", "asdf qwer zxcv", "\U0001f309", "word " * 300]
)
def test_the_model_does_nothing_when_nothing_is_asked(valley, text):
    assert valley.say(text).version == 1


def test_a_quotation_is_never_a_command(valley):
    outcome = valley.say('put a sign here called "remove the mill and the well"')
    assert not outcome.removed and valley.world.find(outcome.created[0]).name == "remove the mill and the well"


def test_a_world_is_briefed_in_a_sentence():
    brief = Gateway().imagine("a cold coast with a few fishing villages")
    assert (brief.climate, brief.relief) == ("cold", "coastal")


def test_a_failed_download_is_a_clear_error_and_typed_edits_still_work(tmp_path):
    program = """
import worldwright
world = worldwright.create("Vale", preset="blank")
try:
    world.say("build a tower here", cursor=(0, 0))
except worldwright.WorldwrightError as error:
    print(error, world.edit({"op": "create", "kind": "tower", "at": (0, 0)}).version)
"""
    with running_stand_in() as server:  # a hub that has no files
        hub = {
            "HF_ENDPOINT": server.environment["OPENAI_API_BASE"],
            "HF_HOME": str(tmp_path),
            "HF_HUB_CACHE": str(tmp_path),
        }
        printed = subprocess.check_output([sys.executable, "-c", program], env=os.environ | hub, text=True, timeout=200)
    assert printed.startswith(f"Could not download {LANGUAGE_MODEL}") and printed.endswith(" 1\n")


def test_damaged_weights_are_a_clear_error(tmp_path):
    (tmp_path / "adapter.safetensors").write_bytes(b"not weights")
    with pytest.raises(ModelError, match="could not be loaded"):
        Reader(tmp_path)


def test_a_bad_sentence_file_names_its_lines(tmp_path):
    sentences = tmp_path / "team.txt"
    sentences.write_text(
        "{create}[thing a hut]\r\n{conjure}[thing a hut]\r\n\r\n{create}[thing a hut\r\n", encoding="utf-8-sig"
    )
    with pytest.raises(MarkupError, match=r"line 2: unknown label 'conjure'.*line 4: a bracket"):
        read_lines(sentences)


def test_a_team_tunes_on_its_own_phrasing_and_scores_it(tmp_path):
    sentences, out = tmp_path / "team.txt", tmp_path / "weights"
    sentences.write_text("{remove}yeet [target the barn]\n{create}greybox [thing a tower] [place.at here]\n")

    trained = CliRunner().invoke(app, ["assistant", "train", str(sentences), "--out", str(out), "--examples", "20"])
    scored = CliRunner().invoke(app, ["assistant", "evaluate", str(sentences), "--adapter", str(out)])

    assert (trained.exit_code, scored.exit_code) == (0, 0), trained.output + scored.output
    assert scored.stdout.splitlines()[-1].split()[:3] == ["all", "2", "100%"]
    text = "yeet the barn"
    assert Reader(out).read(text)[0].probability != Reader().read(text)[0].probability
