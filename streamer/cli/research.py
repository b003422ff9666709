"""`srr train` and `srr evaluate`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from srr.errors import SettingsError

app = typer.Typer()

_KINDS = ("scenario", "natural", "own")
_PROTOCOLS = ("live", "clip", "2011")

Folders = Annotated[
    list[Path] | None,
    Option(
        "--data",
        metavar="DIR",
        help="The AMI corpus, or your own meetings: ELAN or Praat tiers, or a CSV of labels "
        "beside each RTTM file or recording. May be repeated. "
        "Without it, or as `ami`, what `srr ami fetch` got.",
    ),
]
Kinds = Annotated[
    list[str] | None,
    Option("--kind", metavar="KIND", help="Only scenario, natural or own meetings."),
]
Without = Annotated[
    list[str] | None, Option(metavar="ID,…", help="Meetings to leave out altogether.")
]
Audio = Annotated[
    bool, Option("--audio/--no-audio", help="Use audio where there is any, or only timelines.")
]
Jobs = Annotated[
    int | None, Option(metavar="N", min=1, max=256, help="Processes to use (one for each core).")
]


@app.command()
def train(
    data: Folders = None,
    model: Annotated[
        str,
        Option(
            metavar="NAME|FILE", help="The recipe: default, dbn1, dbn2, dbn3, or your own FILE.py."
        ),
    ] = "default",
    labels: Annotated[
        str | None,
        Option(metavar="SET", help="sapru, or 2011 (participantRoles), which the dbn models use."),
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="The model file to write (my-NAME.npz).")
    ] = None,
    force: Annotated[bool, Option("--force", help="Replace that file if it exists.")] = False,
    kind: Kinds = None,
    without: Without = None,
    audio: Audio = True,
    jobs: Jobs = None,
) -> None:
    """Train a role model on labelled meetings."""
    from streamer.research.dataset import Dataset
    from streamer.research.training import train_to_file

    summary = train_to_file(
        Dataset(data or [], audio=audio, without=_words(without or [])),
        model,
        labels=labels,
        kinds=_chosen(kind, _KINDS, "--kind"),
        out=out or Path(f"my-{Path(model).stem.lower()}.npz"),
        force=force,
        jobs=jobs or -1,
    )
    print(summary)


@app.command()
def evaluate(
    data: Folders = None,
    model: Annotated[
        list[str] | None,
        Option(
            metavar="NAME|FILE",
            help="A recipe to cross-validate, a model file to score, or your own FILE.py. May be "
            "repeated. Without it: default, and under the 2011 protocol that paper's models.",
        ),
    ] = None,
    fixed: Annotated[
        bool, Option("--fixed", help="Score the model as it is, without training it.")
    ] = False,
    protocol: Annotated[
        list[str] | None, Option(metavar="NAME", help="Only live, clip or 2011.")
    ] = None,
    kind: Kinds = None,
    without: Without = None,
    folds: Annotated[
        int, Option(metavar="N", min=2, help="Speaker-disjoint folds for live and clip.")
    ] = 5,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Write results.json and predictions.csv here.")
    ] = None,
    confusion: Annotated[bool, Option("--confusion", help="Print confusion matrices too.")] = False,
    json: Annotated[bool, Option("--json", help="Print the results as JSON.")] = False,
    audio: Audio = True,
    jobs: Jobs = None,
) -> None:
    """Score a recipe by cross-validation, or a trained model as it is."""
    from streamer.research import evaluating, printing
    from streamer.research.dataset import Dataset

    report = evaluating.evaluate(
        Dataset(data or [], audio=audio, without=_words(without or [])),
        model or [],
        fixed=fixed,
        protocols=_chosen(protocol, _PROTOCOLS, "--protocol"),
        kinds=_chosen(kind, _KINDS, "--kind"),
        folds=folds,
        out=out,
        jobs=jobs or -1,
    )
    typer.echo(report.json() if json else printing.as_text(report, confusion), nl=not json)


def _chosen(given: Sequence[str] | None, choices: Sequence[str], option: str) -> list[Any]:
    """All of the choices, or those given."""
    typed = _words(given or choices)
    if wrong := [word for word in typed if word not in choices]:
        raise SettingsError(f"{option} cannot be {wrong[0]!r}. Choose from {', '.join(choices)}.")
    return [choice for choice in choices if choice in typed]


def _words(given: Sequence[str]) -> list[str]:
    """An option's values, whether it is repeated or they are joined by commas."""
    return [word.strip().lower() for text in given for word in text.split(",")]
