"""`worldwright assistant`: tune the embedded model on a team's own phrasing, and compare models."""

import statistics
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from api.cli.terminal import busy, print_table, printable, remark

app = typer.Typer(help="Tune the embedded model, and compare models.", no_args_is_help=True)

SHIPPED_EXAMPLES = {"tagger": 120_000, "adapter": 24_000}
"""About how many examples each of the shipped networks was trained on."""
Sentences = Annotated[
    list[Path] | None,
    typer.Argument(exists=True, dir_okay=False, help="Files of marked-up sentences (see docs/models.md)."),
]


@app.command()
def train(
    out: Annotated[Path, typer.Option(file_okay=False, help="The folder for the weights; a run resumes from it.")],
    sentences: Sentences = None,
    examples: Annotated[
        int, typer.Option(min=10, help="How many the language model sees; the tagger sees more.")
    ] = 1500,
    from_scratch: Annotated[
        bool, typer.Option(help="Start from the pretrained models, as the shipped weights did.")
    ] = False,
    seed: int = 0,
) -> None:
    """Tune on your own sentences, mixed with ours. Use the result with --adapter FOLDER."""
    from rich.console import Console
    from rich.progress import Progress

    from assistant.training.corpus import familiar_words, training_lines

    lines = training_lines(sentences or [])
    with busy("Loading the models"):
        import torch

        from assistant.embedded.reader import SHIPPED_WEIGHTS, WORDS_FILE, load_form
        from assistant.training.learners import AdapterLearner, Learner, TaggerLearner
        from assistant.training.train import Run, train

        torch.manual_seed(seed)
        form = load_form()
        learners: dict[str, Learner] = {"tagger": TaggerLearner(), "adapter": AdapterLearner(form)}
    with Progress(console=Console(stderr=True)) as progress:
        for name, learner in learners.items():
            total = examples * SHIPPED_EXAMPLES[name] // SHIPPED_EXAMPLES["adapter"]
            task = progress.add_task(name, total=total)
            for seen, loss in train(
                learner, form, Run(out, total, seed, None if from_scratch else SHIPPED_WEIGHTS), lines
            ):
                progress.update(task, completed=seen, description=f"{name}, loss {loss:.2f}")
    (out / WORDS_FILE).write_text("\n".join(familiar_words(lines)) + "\n", encoding="utf-8")
    remark(f"The weights are in {printable(out)}. Score them with: worldwright assistant evaluate --adapter FOLDER")


@app.command()
def evaluate(
    sentences: Sentences = None,
    model: Annotated[str, typer.Option(help="Any litellm model.")] = "embedded",
    adapter: Annotated[
        Path | None, typer.Option(exists=True, file_okay=False, help="A folder that `train` wrote.")
    ] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Score only this many, spread over the files.")] = None,
    mistakes: Annotated[bool, typer.Option(help="List each sentence that was misread.")] = False,
) -> None:
    """Score a model's Decisions on your sentences, or else on the voices that were held out of training."""
    from rich.console import Console
    from rich.progress import track

    from assistant.decision import Decision
    from assistant.gateway import Gateway
    from assistant.training.corpus import held_out_lines, lines_of
    from assistant.training.evaluate import notation, trials

    lines = lines_of(sentences) if sentences else held_out_lines()
    lines = lines[:: max(1, len(lines) // (limit or len(lines)))][:limit]
    gateway = Gateway(model, adapter)
    with busy("Loading the model"):
        gateway.warm_up()
    done = list(trials(gateway.decide, track(lines, "Reading", console=Console(stderr=True), transient=True)))
    for trial in done if mistakes else ():
        if trial.verdict != "right":
            got = notation(trial.got) if isinstance(trial.got, Decision) else trial.got
            print(*map(printable, (trial.text, f"  wanted {notation(trial.wanted)}", f"  got    {got}")), sep="\n")
    groups = {
        group: [trial for trial in done if trial.group == group] for group in sorted({trial.group for trial in done})
    }
    rows = []
    for group, members in (groups | {"all": done}).items():
        verdicts = Counter(trial.verdict for trial in members)
        shares = (f"{verdicts[verdict] / len(members):.0%}" for verdict in ("right", "asked", "wrong"))
        rows.append((group, len(members), *shares, f"{statistics.median(trial.seconds for trial in members):.2f}"))
    print_table(("group", "sentences", "right", "asked", "wrong", "median s"), rows, "")
