"""Fits the default recogniser to training examples, and predicts on them."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from srr.errors import ModelError
from srr.events import ROLES, ModelInfo
from srr.frames import Floats
from srr.roles.model import NEUTRAL, silent_are_neutral
from srr.roles.recogniser import Recogniser
from srr.roles.recogniser.chair import chair_features, infer_chair
from srr.roles.recogniser.features import FeatureGroup, features
from srr.training.folds import speaker_folds
from srr.training.recogniser.examples import ClipExamples, TrainingExamples
from srr.training.recogniser.regressions import FeatureRows, fit_chair, fit_classifier, fit_prosody
from srr.training.targets import UNLABELLED, Clip
from srr.turns.acts import Act
from srr.turns.prosody import CUES, MEASURES

WEIGHTS = (0.45, 0.35, 0.1, 0.1)
"""The sample weights of a meeting, and of each of its augmented copies."""
INNER_FOLDS = 4
MAX_CONTRADICTED = 0.25
"""A meeting is left out if more of its active roles belong to someone silent for 20 s."""
_KIND_NAMES = {"scenario": "acted AMI", "natural": "natural AMI", "own": "other"}


def fit(examples: Sequence[TrainingExamples], *, name: str, labels: str) -> Recogniser:
    """Train on examples of one protocol. Whatever is tuned is tuned on folds of these."""
    usable = [each for each in examples if not _contradicted(each)]
    if not any((s.original.spoke & (s.original.roles != UNLABELLED)).any() for s in usable):
        raise ModelError(
            "The labels do not fit the speech: too many people with roles are silent. Check that "
            "their times and participants are those of the recordings, or label more clips."
        )
    pairs = (pair for each in usable for pair in _chair_pairs(each))
    chair = fit_chair(*map(np.concatenate, zip(*pairs, strict=True)))

    folds = speaker_folds([each.meeting for each in usable], INNER_FOLDS)
    fold_of = {id: index for index, fold in enumerate(folds) for id in fold.test}
    parts = (part for each in usable for part in _rows(each, chair, fold_of[each.meeting.id]))
    rows = FeatureRows._make(map(np.concatenate, zip(*parts, strict=True)))
    _, groups = _features(usable[0].original, chair)
    prosody = fit_prosody(rows.where(rows.original))

    learnt = [measure for measure, known in zip(MEASURES, prosody.learnt, strict=True) if known]
    heard = dict.fromkeys(CUES[measure.partition("_")[0]] for measure in learnt)
    info = ModelInfo(
        name=name,
        kind="recogniser",
        labels=labels,
        cues=["turn timing", *heard],
        trained_on=_provenance(usable, [s for s in examples if _contradicted(s)]),
        meetings=[each.meeting.id for each in usable],
        describes="now",
    )
    arrays = fit_classifier(rows, groups)._asdict() | prosody._asdict()
    whole_window = np.array(usable[0].protocol != "live")
    return Recogniser(info, arrays | {"chair": chair, "whole_window": whole_window})


def predict(model: Recogniser, examples: TrainingExamples) -> dict[Clip, Floats]:
    """The probabilities that the analyser would give for each clip, shaped (people, roles)."""
    p = silent_are_neutral(model.probabilities(examples.original.counts), examples.original.spoke)
    return dict(zip(examples.original.clips, p, strict=True))


def _contradicted(examples: TrainingExamples) -> bool:
    """Whether the labels contradict the speech, as when they belong to the wrong people."""
    clips = examples.original
    active = ~np.isin(clips.roles, (NEUTRAL, UNLABELLED))
    silent = clips.counts.latest[:, Act.SPEAKS] == 0
    return bool((active & silent).sum() > MAX_CONTRADICTED * active.sum())


def _chair_pairs(examples: TrainingExamples) -> Iterator[tuple[Floats, Floats]]:
    """Ranking examples: how two people's features differ, and their shares of Gatekeeper."""
    moderates = (examples.original.roles == ROLES.index("gatekeeper")).mean(axis=0)
    first, second = np.nonzero(moderates[:, None] > moderates)
    for clips in examples.original, *examples.copies:
        signs = chair_features(clips.counts)
        margins = np.tile(moderates[first] - moderates[second], len(signs))
        yield (signs[:, first] - signs[:, second]).reshape(-1, signs.shape[-1]), margins


def _features(clips: ClipExamples, chair: Floats) -> tuple[Floats, list[FeatureGroup]]:
    return features(clips.counts, infer_chair(clips.counts, chair))


def _rows(examples: TrainingExamples, chair: Floats, fold: int) -> Iterator[FeatureRows]:
    for clips, weight in zip([examples.original, *examples.copies], WEIGHTS, strict=True):
        kept = clips.spoke & (clips.roles != UNLABELLED)
        alike = (np.full(kept.sum(), x) for x in (weight, fold, clips is examples.original))
        measured, _ = _features(clips, chair)
        yield FeatureRows(measured[kept], clips.counts.prosody[kept], clips.roles[kept], *alike)


def _provenance(used: Sequence[TrainingExamples], left_out: Sequence[TrainingExamples]) -> str:
    kinds = Counter(_KIND_NAMES[each.meeting.kind] for each in used)
    meetings = " and ".join(f"{count} {kind}" for kind, count in sorted(kinds.items()))
    fewest, *_, most = sorted(len(each.meeting.participants) for each in [*used, *used])
    people = f"{fewest} to {most}" if fewest < most else most
    audio = sum(each.meeting.has_audio for each in used)
    text = f"{meetings} meeting{'s' * (len(used) > 1)} of {people} people"
    text += ", in English" * ("other" not in kinds)
    text += f", {audio} with audio." if audio else ". No audio, so no pitch or loudness."
    if left_out:
        # This text goes into reports that are passed on, so a user's meetings are only counted.
        ids = [each.meeting.id for each in left_out if each.meeting.kind != "own"]
        ids += [f"{own} other"] if (own := len(left_out) - len(ids)) else []
        text += f" Left out for labels that contradict the speech: {', '.join(ids)}."
    return text
