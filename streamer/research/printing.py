"""An evaluation as text."""

from collections.abc import Iterator, Sequence
from itertools import chain

from srr.evaluation.paper import MODELS, PARTS, WHOLE_MINUTE
from srr.evaluation.protocols import Result
from srr.evaluation.scores import Figure
from srr.events import ROLES
from streamer.research.evaluating import Report
from streamer.text import columns, some

_MOST_NAMED = 6
_WEIGHTINGS = {"person": "per person and window", "talk": "by talk time"}


def as_text(report: Report, confusion: bool = False) -> str:
    """The report as `srr evaluate` prints it: the paper's tables, then every other result.

    With `confusion`, each result has its matrix, and the paper's three models are given in full.
    """
    parts = [_paper(report, 1), _paper(report, 2), _paper_notes(report)] if report.paper else []
    in_tables = {*PARTS, WHOLE_MINUTE, *(() if confusion else MODELS)} if report.paper else set()
    for result in report.results:
        if result.protocol != "2011" or result.model not in in_tables:
            parts.append(chain(_result(result), _confusion(result) if confusion else ()))
    parts.append(iter(["Intervals are 95%, from resampling meetings.", *report.notes]))
    return "\n\n".join("\n".join(lines) for lines in parts)


def _result(result: Result) -> Iterator[str]:
    scores, folds = result.scores, result.folds
    split = {
        "clean": f"its recipe cross-validated in {folds} speaker-disjoint folds",
        "leaking": f"its recipe in the paper's {folds} folds, which are LEAKING",
        "transfer": "its recipe trained on scenario meetings with other speakers",
        "fixed": "the model as it is",
    }[result.split]
    weighting = f", {_WEIGHTINGS[result.weighting]}" if result.protocol == "2011" else ""
    yield f"{result.model}: {result.protocol} protocol, {result.kind} meetings{weighting}"
    yield (
        f"  {result.count} labels in {len(result.meetings)} meetings "
        f"({result.with_audio or 'none'} with audio); {split}"
    )
    if result.trained_on:
        yield f"  Not a fair test: it was trained on {some(result.trained_on, _MOST_NAMED)}."
    if result.shared_speakers:
        meetings = some(result.shared_speakers, _MOST_NAMED)
        yield f"  Not a fair test: it was trained on speakers of {meetings}."
    yield from _columns(
        [
            ["accuracy", _percent(scores.accuracy)],
            ["UAR", _percent(scores.uar)],
            ["always Neutral", _percent(scores.always_neutral)],
            ["calibration error", _figure(scores.calibration_error, ".3f")],
            *([f"recall of {role.title()}", _percent(scores.recall[role])] for role in ROLES),
        ],
        left=2,
    )


def _confusion(result: Result) -> Iterator[str]:
    matrix = result.scores.confusion
    rows = [[role, *(f"{n:.0f}" for n in matrix[role].values())] for role in ROLES]
    yield from _columns([["label \\ estimate", *ROLES], *rows])


def _paper(report: Report, table: int) -> Iterator[str]:
    folds = {r.split: r.folds for r in report.results if r.model in PARTS}
    cells = [cell for cell in report.paper if cell.table == table]
    ways = [(split, weighting) for weighting in _WEIGHTINGS for split in folds]
    rows = [
        ["", "", *(f"{folds[split]} {split}" for split, _ in ways)],
        ["", "paper", *(f"by {weighting}" for _, weighting in ways)],
    ]
    for cell in cells:
        name = cell.system if table == 1 else f"{cell.system}, {cell.role or 'total'}"
        ours = [cell.ours[split].get(weighting) for split, weighting in ways]
        mark = "*" if cell.needs_audio else " "
        figures = ["- " if value is None else f"{value:.2f}{mark}" for value in ours]
        rows.append([name, f"{cell.paper:.2f}", *figures])
    yield f"Table {table} of Valente and Vinciarelli (2011), beside our folds"
    yield from _columns(rows)


def _paper_notes(report: Report) -> Iterator[str]:
    if any(cell.needs_audio for cell in report.paper):
        yield "* Needs audio: the paper's figure uses pitch and energy, and ours lacks them."
    model_1 = [r for r in report.results if (r.model, r.protocol) == ("dbn1", "2011")]
    for result in (result for result in model_1 if result.weighting == "person"):
        shared = some(result.shared_speakers, _MOST_NAMED)
        leak = f" These are LEAKING: they train on speakers of {shared}." if shared else ""
        accuracy = _figure(result.scores.accuracy, ".2f")
        yield f"Model 1 by person, in {result.folds} {result.split} folds: {accuracy}.{leak}"
    yield "A label is the most frequent role over the person's own speech. That reading is ours."
    yield "Models 1 to 3 add role biases to the paper's design; Table 1's other rows have none."
    yield "The paper does not say how it weights its accuracy, so no column is claimed to match it."


def _percent(figure: Figure | None) -> str:
    return _figure(figure, ".1%") if figure else "no labels"


def _figure(figure: Figure, style: str) -> str:
    interval = (
        " ({:{style}} to {:{style}})".format(*figure.interval, style=style)
        if figure.interval
        else ""
    )
    return f"{figure.value:{style}}{interval}"


def _columns(rows: Sequence[Sequence[str]], left: int = 1) -> Iterator[str]:
    return (f"  {line}".rstrip() for line in columns(rows, range(left)))
