"""The three protocols: who counts, how meetings are split, and how figures are weighted.

live   the minute up to each clip's end; everyone with a label counts
clip   the clip itself; only those who speak in it count
2011   a minute every 20 s, with the role of most of each person's speech; averaged over meetings
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, Literal

import numpy as np
from joblib import delayed
from msgspec import Struct

from srr.clock import to_frames, to_seconds
from srr.corpus.coverage import with_heard_labels
from srr.corpus.meeting import Kind, LabelledMeeting
from srr.evaluation.fixed import FixedModel, training_overlap
from srr.evaluation.scores import Prediction, Scores, score
from srr.training.folds import (
    Fold,
    Meetings,
    leaks,
    leave_one_out,
    speaker_folds,
    transfer_folds,
    with_corpus,
)
from srr.training.recipes import Progress, Recipe, in_parallel, no_progress
from srr.training.targets import UNLABELLED, Clip, ClipEstimate, Protocol, clip_roles

System = Recipe | FixedModel
Split = Literal["clean", "leaking", "transfer", "fixed"]
_Estimates = dict[str, dict[Clip, ClipEstimate]]


class Result(Struct, frozen=True, kw_only=True):
    """The scores of one model, under one protocol, on one kind of meeting."""

    model: str
    protocol: Protocol
    kind: Kind
    split: Split
    """Speaker-disjoint folds; the paper's, which are not; trained on scenario; or not trained."""
    weighting: Literal["person", "talk"]
    folds: int
    meetings: list[str]
    with_audio: int
    trained_on: list[str]
    """Scored meetings that the model was trained on."""
    shared_speakers: list[str]
    """Other scored meetings, with a speaker whom the model was trained on."""
    count: int
    scores: Scores


@dataclass(frozen=True, slots=True)
class _MeetingData:
    """What is read from one meeting: its labels, and each system's examples."""

    unscored: list[Prediction]
    """A row for each label, with no estimate yet."""
    examples: dict[tuple[str, Protocol], Any]


@dataclass(frozen=True, slots=True)
class Evaluation:
    """Scores recipes by cross-validation, and trained models as they are, on these meetings."""

    meetings: Meetings
    kinds: Sequence[Kind]
    folds: int = 5
    speakers: Mapping[str, Sequence[str]] | None = None
    """Who is in meetings that are not among these, to tell whom a fixed model has met."""
    jobs: int = 1
    progress: Progress = no_progress

    def run(
        self, systems: Mapping[str, System], protocols: Sequence[Protocol]
    ) -> Iterator[tuple[Result, list[Prediction]]]:
        """Yield each result with its predictions. Cross-validation needs two speaker groups."""
        calls = [delayed(_read)(meeting, systems, protocols) for meeting in self.meetings]
        ids = [meeting.id for meeting in self.meetings]
        read = dict(zip(ids, self._all(calls, "Reading meetings"), strict=True))
        for protocol in protocols:
            for name, system in systems.items():
                examples = {id: read[id].examples[name, protocol] for id in ids}
                for kind, split, folds, estimates in self._cross_validate(
                    name, system, protocol, examples
                ):
                    predictions = [
                        _with_estimate(row, estimates[id], self._meeting(id))
                        for id in sorted(estimates)
                        for row in read[id].unscored
                        if row.talk or protocol != "clip"
                    ]
                    yield from self._results(
                        name, system, protocol, kind, split, folds, predictions
                    )

    def _cross_validate(
        self, name: str, system: System, protocol: Protocol, examples: dict[str, Any]
    ) -> Iterator[tuple[Kind, Split, list[Fold], _Estimates]]:
        for kind in self.kinds:
            tested = [meeting for meeting in self.meetings if meeting.kind == kind]
            if isinstance(system, FixedModel):
                yield kind, "fixed", [], {meeting.id: examples[meeting.id] for meeting in tested}
                continue
            done: dict[Fold, _Estimates] = {}
            for split, folds in self._splits(tested, protocol).items():
                if folds and all(fold.train for fold in folds):
                    new = [fold for fold in folds if fold not in done]
                    calls = [delayed(_fit_and_predict)(system, examples, fold) for fold in new]
                    done |= zip(new, self._all(calls, f"{name}, {protocol}, {kind}"), strict=True)
                    yield kind, split, folds, {id: done[f][id] for f in folds for id in f.test}

    def _splits(self, tested: Meetings, protocol: Protocol) -> dict[Split, list[Fold]]:
        scenario = [meeting for meeting in self.meetings if meeting.kind == "scenario"]
        if protocol == "2011":
            clean, papers = speaker_folds(tested, len(tested)), leave_one_out(tested)
            return {"leaking": papers if leaks(papers, tested) else [], "clean": clean}
        if tested and tested[0].kind == "natural" and scenario:
            return {"transfer": transfer_folds(scenario, tested)}
        folds = speaker_folds(tested, self.folds)
        if tested and tested[0].kind == "own":
            folds = [with_corpus(fold, self.meetings) for fold in folds]
        return {"clean": folds}

    def _results(
        self,
        name: str,
        system: System,
        protocol: Protocol,
        kind: Kind,
        split: Split,
        folds: list[Fold],
        predictions: list[Prediction],
    ) -> Iterator[tuple[Result, list[Prediction]]]:
        scored = [self._meeting(id) for id, _ in groupby(row.meeting for row in predictions)]
        trained_on: list[str] = []
        shared = leaks(folds, self.meetings)
        if isinstance(system, FixedModel):
            others = {**(self.speakers or {}), **{m.id: m.speakers for m in self.meetings}}
            trained_on, shared = training_overlap(system.model.info, scored, others)
        for by_talk in (False, True) if protocol == "2011" else (False,):
            if count := sum(bool(row.talk) or not by_talk for row in predictions):
                result = Result(
                    model=name,
                    protocol=protocol,
                    kind=kind,
                    split=split,
                    weighting="talk" if by_talk else "person",
                    folds=len(folds),
                    meetings=[meeting.id for meeting in scored],
                    with_audio=sum(meeting.has_audio for meeting in scored),
                    trained_on=trained_on,
                    shared_speakers=shared,
                    count=count,
                    scores=score(predictions, by_talk=by_talk, by_meeting=protocol == "2011"),
                )
                yield result, predictions

    def _meeting(self, id: str) -> LabelledMeeting:
        return next(meeting for meeting in self.meetings if meeting.id == id)

    def _all(self, calls: list[Any], description: str) -> list[Any]:
        return in_parallel(calls, self.jobs, self.progress, description)


def _read(
    meeting: LabelledMeeting, systems: Mapping[str, System], protocols: Sequence[Protocol]
) -> _MeetingData:
    meeting = with_heard_labels(meeting)
    speech = np.concatenate([block.speech for block in meeting.frames()])
    unscored = []
    for (start, end), roles in clip_roles(meeting).items():
        talk = speech[to_frames(start) : to_frames(end)].sum(axis=0).tolist()
        unscored += [
            Prediction(meeting.id, start, end, person.id, to_seconds(frames), role, UNLABELLED, ())
            for person, frames, role in zip(meeting.participants, talk, roles.tolist(), strict=True)
            if role != UNLABELLED
        ]
    # The 2011 models share their examples.
    extractors = {system.extract for system in systems.values()}
    made = {
        (extract, protocol): extract(meeting, protocol)
        for extract in extractors
        for protocol in protocols
    }
    examples = {(name, p): made[s.extract, p] for name, s in systems.items() for p in protocols}
    return _MeetingData(unscored, examples)


def _fit_and_predict(recipe: Recipe, examples: Mapping[str, Any], fold: Fold) -> _Estimates:
    model = recipe.fit([examples[id] for id in fold.train], name="fold", labels="")
    return {id: recipe.predict(model, examples[id]) for id in fold.test}


def _with_estimate(
    row: Prediction, estimates: dict[Clip, ClipEstimate], meeting: LabelledMeeting
) -> Prediction:
    p, roles = estimates[row.start, row.end]
    person = [participant.id for participant in meeting.participants].index(row.participant)
    return row._replace(role=int(roles[person]), p=tuple(p[person].tolist()))
