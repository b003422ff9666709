"""The work behind `srr evaluate`: chooses what to score, and writes the files."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import NamedTuple

import msgspec

from srr.corpus.fingerprints import trained_fingerprints
from srr.corpus.meeting import Kind, LabelledMeeting, LabelSet
from srr.errors import InputError
from srr.evaluation import paper
from srr.evaluation.fixed import FixedModel
from srr.evaluation.protocols import Evaluation, Result, System
from srr.evaluation.scores import Prediction
from srr.events import ROLES
from srr.roles.files import load_model
from srr.training.custom import CustomRecipe
from srr.training.recipes import RECIPES
from srr.training.targets import Protocol
from streamer.outputs.tables import as_text
from streamer.research.dataset import Dataset
from streamer.research.own_meetings import is_anonymous
from streamer.research.progress import progress
from streamer.settings.python_model import PythonModel, is_python
from streamer.text import some

RESULTS_FORMAT = 1
RESULTS, PREDICTIONS = "results.json", "predictions.csv"
_Scored = list[tuple[Result, list[Prediction]]]


class _Plan(NamedTuple):
    """What to score on one set of labels."""

    labels: LabelSet
    systems: dict[str, System]
    protocols: list[Protocol]


class Report(msgspec.Struct, frozen=True, kw_only=True):
    """The output of `srr evaluate`, as `results.json` holds it."""

    format: int = RESULTS_FORMAT
    results: list[Result]
    paper: list[paper.Cell]
    """Tables 1 and 2 of the 2011 paper, when its models were cross-validated on its labels."""
    notes: list[str]
    """What could not be scored, and what to bear in mind."""

    def json(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self)) + b"\n"


def evaluate(
    data: Dataset,
    models: Sequence[str],
    *,
    fixed: bool,
    protocols: Sequence[Protocol],
    kinds: Sequence[Kind],
    folds: int,
    out: Path | None,
    jobs: int,
) -> Report:
    """Score models. A name is a recipe to cross-validate, unless `fixed`; a file is a model."""
    plans = [plan for plan in _plans(models, fixed, protocols) if plan.protocols]
    if out:
        _check_free(out)
    # Natural meetings are scored after training on scenario ones, so those are read too.
    needed = {*kinds, *(["scenario"] if "natural" in kinds and not fixed else [])}
    labelled = [[m for m in data.meetings(plan.labels, jobs) if m.kind in needed] for plan in plans]
    if not any(meeting.kind in kinds for meetings in labelled for meeting in meetings):
        raise data.lacks([plan.labels for plan in plans], kinds)

    scored: _Scored = []
    notes: list[str] = []
    for plan, meetings in zip(plans, labelled, strict=True):
        present = [kind for kind in kinds if any(meeting.kind == kind for meeting in meetings)]
        evaluation = Evaluation(meetings, present, folds, data.speakers, jobs, progress)
        scored += (found := list(evaluation.run(plan.systems, plan.protocols)))
        if paper.PARTS.keys() <= plan.systems.keys():
            whole = replace(evaluation, meetings=[replace(m, over_speech=False) for m in meetings])
            scored += whole.run({paper.WHOLE_MINUTE: paper.PARTS["dbn1-no-biases"]}, ["2011"])
        notes += _notes(plan, meetings, present, [result for result, _ in found])
    if not scored:
        raise InputError(f"Nothing in {data} can be scored. {' '.join(notes)}")

    results = [result for result, _ in scored]
    reproduced = any(result.model in paper.PARTS for result in results)
    report = Report(results=results, paper=paper.tables(results) if reproduced else [], notes=notes)
    if out:
        _write(out, report, scored)
    return report


def _plans(models: Sequence[str], fixed: bool, protocols: Sequence[Protocol]) -> list[_Plan]:
    """With no model named, or one of the paper's, the 2011 protocol fills in the paper's tables."""
    chosen: dict[str, System] = {}
    for name in models or ["default"]:
        name = name.lower() if name.lower() in RECIPES else name
        chosen[name] = _system(name, fixed)
    for_2011 = chosen
    if not fixed and not (models and chosen.keys().isdisjoint(paper.MODELS)):
        for_2011 = {**paper.PARTS, **paper.MODELS, **(chosen if models else {})}
    return [
        _Plan("sapru", chosen, [protocol for protocol in protocols if protocol != "2011"]),
        _Plan("2011", for_2011, [protocol for protocol in protocols if protocol == "2011"]),
    ]


def _system(name: str, fixed: bool) -> System:
    if not is_python(name):
        return RECIPES[name] if name in RECIPES and not fixed else FixedModel(load_model(name))
    model = PythonModel(name)
    return CustomRecipe(model) if model.has("fit") and not fixed else FixedModel(model)


def _notes(
    plan: _Plan, meetings: Sequence[LabelledMeeting], kinds: Sequence[Kind], results: list[Result]
) -> Iterator[str]:
    under = f"Not scored under {' and '.join(plan.protocols)}"
    if not kinds:
        yield f"{under}: no meeting has the {plan.labels} labels."
    for kind, name in product(kinds, [name for name in plan.systems if name not in paper.PARTS]):
        if not any((result.kind, result.model) == (kind, name) for result in results):
            yield (
                f"{under}: {name} on {kind} meetings. Cross-validation needs two groups of "
                "meetings with no speaker in common. Label more, or score a model with --fixed."
            )
    own = [person for m in meetings if m.kind == "own" for person in m.participants]
    for name, system in plan.systems.items():
        if own and isinstance(system, FixedModel) and trained_fingerprints(system.model.info):
            yield (
                f"{name} holds nobody's name, so it cannot tell whether it was trained on these "
                "speakers. If it was, the figures are too good for new people."
            )
        if is_python(name) and isinstance(system, FixedModel):
            yield f"srr cannot tell whether {name} was trained on these meetings or speakers."
    if circular := [m.id for m in meetings if m.from_estimates]:
        yield (
            f"Not a fair test: the labels of {some(circular, 6)} began as srr's own estimates. "
            "Label the tiers that `srr export --blank` writes instead."
        )
    if "dbn3" in plan.systems and own and not any(person.formal_role for person in own):
        yield "Your own meetings have no formal roles, so dbn3 was given none."
    if anonymous := next(filter(is_anonymous, own), None):
        yield (
            f"Speakers such as {anonymous.name!r} were taken to be different people in each "
            "meeting. If anyone is in several, the figures are too good: give them their names, in "
            "the RTTM files or as the names of their tracks."
        )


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
