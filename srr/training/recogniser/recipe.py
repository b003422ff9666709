"""From studied meetings to a recogniser, and its answers on a studied meeting."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from srr.errors import ModelError
from srr.events import ROLES, ModelInfo
from srr.frames import Floats
from srr.roles.model import NEUTRAL, silent_are_neutral
from srr.roles.recogniser import Recogniser
from srr.roles.recogniser.chair import infer_chair, signs_of_chairing
from srr.roles.recogniser.cues import Topic, cues
from srr.training.folds import speaker_folds
from srr.training.recogniser.regressions import Rows, fit_chair, fit_questions, fit_voice
from srr.training.recogniser.study import Examples, Study
from srr.training.targets import UNLABELLED, Clip
from srr.turns.acts import Act
from srr.turns.prosody import CUES, MEASURES

WEIGHTS = (0.45, 0.35, 0.1, 0.1)
"""Of a meeting as it is, and of each of its copies."""
INNER_FOLDS = 4
MAX_CONTRADICTED = 0.25
"""A meeting is left out if more of its active roles belong to someone silent for 20 s."""
_KIND_NAMES = {"scenario": "acted AMI", "natural": "natural AMI", "own": "other"}


def fit(studies: Sequence[Study], *, name: str, labels: str) -> Recogniser:
    """Train on studies of one protocol. Whatever is tuned is tuned on folds of these."""
    usable = [study for study in studies if not _contradicted(study)]
    if not any((s.original.spoke & (s.original.roles != UNLABELLED)).any() for s in usable):
        raise ModelError(
            "The labels do not fit the speech: too many people with roles are silent. Check that "
            "their times and participants are those of the recordings, or label more clips."
        )
    pairs = (pair for study in usable for pair in _chair_pairs(study))
    chair = fit_chair(*map(np.concatenate, zip(*pairs, strict=True)))

    folds = speaker_folds([study.meeting for study in usable], INNER_FOLDS)
    fold_of = {id: index for index, fold in enumerate(folds) for id in fold.test}
    parts = (part for study in usable for part in _rows(study, chair, fold_of[study.meeting.id]))
    rows = Rows._make(map(np.concatenate, zip(*parts, strict=True)))
    _, topics = _cues(usable[0].original, chair)
    voice = fit_voice(rows.where(rows.original))

    learnt = [measure for measure, known in zip(MEASURES, voice.learnt, strict=True) if known]
    heard = dict.fromkeys(CUES[measure.partition("_")[0]] for measure in learnt)
    info = ModelInfo(
        name=name,
        kind="recogniser",
        labels=labels,
        cues=["turn timing", *heard],
        trained_on=_provenance(usable, [s for s in studies if _contradicted(s)]),
        meetings=[study.meeting.id for study in usable],
        describes="now",
    )
    arrays = fit_questions(rows, topics)._asdict() | voice._asdict()
    whole_window = np.array(usable[0].protocol != "live")
    return Recogniser(info, arrays | {"chair": chair, "whole_window": whole_window})


def predict(model: Recogniser, study: Study) -> dict[Clip, Floats]:
    """What `judge` would say of each clip's window."""
    p = silent_are_neutral(model.probabilities(study.original.tallies), study.original.spoke)
    return dict(zip(study.original.clips, p, strict=True))


def _contradicted(study: Study) -> bool:
    """As when labels belong to the wrong people, or to another time."""
    examples = study.original
    active = ~np.isin(examples.roles, (NEUTRAL, UNLABELLED))
    silent = examples.tallies.latest[:, Act.SPEAKS] == 0
    return bool((active & silent).sum() > MAX_CONTRADICTED * active.sum())


def _chair_pairs(study: Study) -> Iterator[tuple[Floats, Floats]]:
    """At each clip, how two people's signs differ, and how much more the first is Gatekeeper."""
    moderates = (study.original.roles == ROLES.index("gatekeeper")).mean(axis=0)
    first, second = np.nonzero(moderates[:, None] > moderates)
    for examples in study.original, *study.copies:
        signs = signs_of_chairing(examples.tallies)
        margins = np.tile(moderates[first] - moderates[second], len(signs))
        yield (signs[:, first] - signs[:, second]).reshape(-1, signs.shape[-1]), margins


def _cues(examples: Examples, chair: Floats) -> tuple[Floats, list[Topic]]:
    return cues(examples.tallies, infer_chair(examples.tallies, chair))


def _rows(study: Study, chair: Floats, fold: int) -> Iterator[Rows]:
    for examples, weight in zip([study.original, *study.copies], WEIGHTS, strict=True):
        kept = examples.spoke & (examples.roles != UNLABELLED)
        alike = (np.full(kept.sum(), x) for x in (weight, fold, examples is study.original))
        measured, _ = _cues(examples, chair)
        yield Rows(measured[kept], examples.tallies.voice[kept], examples.roles[kept], *alike)


def _provenance(used: Sequence[Study], left_out: Sequence[Study]) -> str:
    kinds = Counter(_KIND_NAMES[study.meeting.kind] for study in used)
    meetings = " and ".join(f"{count} {kind}" for kind, count in sorted(kinds.items()))
    fewest, *_, most = sorted(len(study.meeting.participants) for study in [*used, *used])
    people = f"{fewest} to {most}" if fewest < most else most
    audio = sum(study.meeting.has_audio for study in used)
    text = f"{meetings} meeting{'s' * (len(used) > 1)} of {people} people"
    text += ", in English" * ("other" not in kinds)
    text += f", {audio} with audio." if audio else ". No audio, so no pitch or loudness."
    if left_out:
        ids = ", ".join(study.meeting.id for study in left_out)
        text += f" Left out for labels that contradict the speech: {ids}."
    return text
