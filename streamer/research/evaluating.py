"""The work behind `srr evaluate`: chooses what to score, and writes the files."""

import csv
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from srr.corpus.meeting import Kind, LabelSet
from srr.errors import InputError
from srr.evaluation import paper
from srr.evaluation.fixed import Fixed
from srr.evaluation.protocols import Evaluation, Result, System
from srr.evaluation.scores import Prediction
from srr.events import ROLES
from srr.roles.files import load_model
from srr.training.recipes import RECIPES
from srr.training.targets import Protocol
from streamer.outputs.tables import as_text
from streamer.research.meetings import Data
from streamer.research.progress import progress

RESULTS_FORMAT = 1
RESULTS, PREDICTIONS = "results.json", "predictions.csv"
_Scored = list[tuple[Result, list[Prediction]]]


class Report(msgspec.Struct, frozen=True, kw_only=True):
    format: int = RESULTS_FORMAT
    results: list[Result]
    paper: list[paper.Cell]
    """Tables 1 and 2 of the 2011 paper, when its models were cross-validated on its labels."""
    skipped: list[str]
    """What could not be scored, and why."""

    def json(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self)) + b"\n"


def evaluate(
    data: Data,
    models: Sequence[str],
    *,
    fixed: bool,
    protocols: Sequence[Protocol],
    kinds: Sequence[Kind],
    folds: int,
    out: Path | None,
    jobs: int,
) -> Report:
    """A name is a recipe to cross-validate, unless `fixed`; a file is always scored as it is."""
    chosen: dict[str, System] = {
        name: Fixed(load_model(name))
        if fixed or name.lower() not in RECIPES
        else RECIPES[name.lower()]
        for name in (n.lower() if n.lower() in RECIPES else n for n in models or ["default"])
    }
    if out:
        _check_free(out)
    reproducing = (
        "2011" in protocols
        and not fixed
        and not (models and chosen.keys().isdisjoint(paper.MODELS))
    )
    papers = (
        {**paper.PARTS, **paper.MODELS, **(chosen if models else {})} if reproducing else chosen
    )
    plans: dict[LabelSet, tuple[dict[str, System], list[Protocol]]] = {
        "sapru": (chosen, [protocol for protocol in protocols if protocol != "2011"]),
        "2011": (papers, [protocol for protocol in protocols if protocol == "2011"]),
    }

    scored: _Scored = []
    skipped, found = [], False
    for label_set, (systems, wanted) in plans.items():
        if not wanted:
            continue
        # Natural meetings are scored after training on scenario ones, so those are read too.
        needed = {*kinds, *(["scenario"] if "natural" in kinds and not fixed else [])}
        meetings = [meeting for meeting in data.meetings(label_set) if meeting.kind in needed]
        present = [kind for kind in kinds if any(meeting.kind == kind for meeting in meetings)]
        if not present:
            skipped.append(f"{' and '.join(wanted)}: no meeting has the {label_set} labels.")
            continue
        evaluation = Evaluation(meetings, present, folds, data.speakers, jobs, progress)
        results, found = list(evaluation.run(systems, wanted)), True
        scored += results
        skipped += [
            f"{' and '.join(wanted)}, {kind} meetings: cross-validation needs two groups of "
            "meetings with no speaker in common. Label more, or score a trained model with --fixed."
            for kind in present
            if all(result.kind != kind for result, _ in results)
        ]
    if not found:
        raise data.lacks([name for name, (_, wanted) in plans.items() if wanted], kinds)
    if not scored:
        raise InputError(f"Nothing in {data} can be scored. {' '.join(skipped)}")

    cells = paper.tables([result for result, _ in scored]) if reproducing else []
    report = Report(
        results=[result for result, _ in scored],
        paper=[cell for cell in cells if cell.ours],
        skipped=skipped,
    )
    if out:
        _write(out, report, scored)
    return report


def _check_free(out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    for name in (RESULTS, PREDICTIONS):
        if (out / name).exists():
            raise InputError(f"{out} already holds {name}. Choose another --out, or delete it.")


def _write(out: Path, report: Report, scored: _Scored) -> None:
    with (out / RESULTS).open("xb") as results:
        results.write(report.json())
    with (out / PREDICTIONS).open("x", encoding="utf-8-sig", newline="") as predictions:
        csv.writer(predictions).writerows(_rows(scored))


def _rows(scored: _Scored) -> Iterator[Sequence[object]]:
    about = ("model", "protocol", "kind", "split")
    yield (*about, *Prediction._fields[:-1], *(f"p_{role}" for role in ROLES))
    for result, predictions in scored:
        for row in predictions if result.weighting == "person" else ():
            yield (
                *(as_text(getattr(result, name)) for name in about),
                *(as_text(row.meeting), row.start, row.end, as_text(row.participant), row.talk),
                *(ROLES[row.reference], ROLES[row.role], *(round(p, 6) for p in row.p)),
            )
