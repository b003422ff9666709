"""From labelled meetings to Model 1, 2 or 3, or to one stream of Model 1 alone."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from itertools import product

import numpy as np

from srr.errors import ModelError
from srr.events import ROLES, ModelInfo
from srr.frames import Bools, Floats
from srr.roles.dbn import Dbn
from srr.roles.dbn.floor import Ints
from srr.roles.dbn.formal import CUE, NO_FORMAL_ROLE
from srr.roles.dbn.parameters import CONTEXTS, NO_CONTEXT, STREAMS, Parameters
from srr.roles.model import NEUTRAL, silent_are_neutral
from srr.training.dbn.distributions import MIN_TURNS, adapt, gamma, mixture, role_shares
from srr.training.dbn.scales import tune
from srr.training.dbn.study import Study, study
from srr.training.targets import UNLABELLED, Answer, Clip
from srr.turns.prosody import CUES, MEASURES

_EVEN = np.full(len(ROLES), 1 / len(ROLES))


@dataclass(frozen=True, slots=True)
class _Turns:
    """The labelled turns of every meeting. Each array has a row for each."""

    role: Ints
    context: Ints
    formal: Ints
    seconds: Floats
    z: Floats


@dataclass(frozen=True, slots=True)
class DbnRecipe:
    streams: tuple[str, ...] = STREAMS
    bigram: bool = True
    left_context: bool = False
    formal_roles: bool = False

    study = staticmethod(study)

    def fit(self, studies: Sequence[Study], *, name: str, labels: str) -> Dbn:
        turns = _labelled_turns(studies)
        if len(turns.role) < MIN_TURNS:
            raise ModelError(
                f"Only {len(turns.role)} turns fall within the labels, and a model needs "
                f"{MIN_TURNS}. Label more, and check that the labels' times are in seconds."
            )
        measured = (~np.isnan(turns.z)).sum(axis=0) >= MIN_TURNS
        turns.z[:, ~measured] = np.nan
        scenes = [scene for each in studies for scene in each.centred]
        floorless = [
            role
            for scene in scenes
            for person, role in enumerate(scene.roles)
            if scene.spoke[person] and person not in scene.floor.person and role != UNLABELLED
        ]
        parameters = Parameters(
            self._transitions(turns),
            *self._durations(turns),
            *self._prosody(turns),
            measured=measured,
            scales=np.isin(STREAMS, self.streams) * np.array([1.0, 1.0, measured.any()]),
            floorless=role_shares(np.array(floorless, np.int64), _EVEN),
        )
        scales = tune(parameters, ((scene.floor, scene.roles) for scene in scenes))
        cues = self._cues(turns, measured & (scales[-1] > 0))
        trained_on = _trained_on(studies, measured)
        if self.formal_roles and CUE not in cues:
            trained_on += (
                " Nobody in them had a formal role, so it has learnt none and equals dbn2."
            )
        info = ModelInfo(
            name=name,
            kind="dbn",
            labels=labels,
            cues=cues,
            trained_on=trained_on,
            meetings=[each.meeting for each in studies],
            describes="middle",
        )
        return Dbn(info, asdict(replace(parameters, scales=scales)))

    def predict(self, model: Dbn, study: Study) -> dict[Clip, Answer]:
        answers = {}
        for clip, scene in study.asked.items():
            best, p = model.decode(scene.floor, len(scene.spoke))
            best[~scene.spoke], p = NEUTRAL, silent_are_neutral(p, scene.spoke)
            answers[clip] = Answer(p, best if study.reproduces else p.argmax(axis=1))
        return answers

    def _transitions(self, turns: _Turns) -> Floats:
        """Unigram, then bigram, then given the formal role: each smoothed towards the last."""
        table = np.tile(role_shares(turns.role, _EVEN), (NO_FORMAL_ROLE + 1, CONTEXTS, 1))
        if self.bigram:
            for context in range(NO_CONTEXT):
                roles = turns.role[turns.context == context]
                table[:, context] = role_shares(roles, table[-1, NO_CONTEXT])
        if self.formal_roles:
            for formal, context in product(range(NO_FORMAL_ROLE), range(CONTEXTS)):
                fits = (turns.formal == formal) & (
                    (turns.context == context) | (context == NO_CONTEXT)
                )
                table[formal, context] = role_shares(turns.role[fits], table[-1, context])
        return table

    def _durations(self, turns: _Turns) -> tuple[Floats, Floats]:
        table, overall = np.zeros((CONTEXTS, len(ROLES), 2)), gamma(turns.seconds)
        for role in range(len(ROLES)):
            table[:, role] = alone = gamma(turns.seconds[turns.role == role], overall)
            for context in range(NO_CONTEXT * self.left_context):
                fits = (turns.role == role) & (turns.context == context)
                table[context, role] = gamma(turns.seconds[fits], alone)
        return table[..., 0], table[..., 1]

    def _prosody(self, turns: _Turns) -> tuple[Floats, Floats, Floats]:
        mixtures = [mixture(turns.z[turns.role == role]) for role in range(len(ROLES))]
        weights, means, variances = map(np.array, zip(*mixtures, strict=True))
        weights, means = np.array([weights] * CONTEXTS), np.array([means] * CONTEXTS)
        for context, role in product(range(NO_CONTEXT * self.left_context), range(len(ROLES))):
            z = turns.z[(turns.role == role) & (turns.context == context)]
            weights[context, role], means[context, role] = adapt(z, *mixtures[role])
        return weights, means, variances

    def _cues(self, turns: _Turns, used: Bools) -> list[str]:
        sides = {measure.partition("_")[0] for measure in np.array(MEASURES)[used]}
        formal = self.formal_roles and (turns.formal != NO_FORMAL_ROLE).any()
        prosody = [cue for prefix, cue in CUES.items() if prefix in sides]
        return ["turn timing", *prosody, *([CUE] if formal else [])]


def _labelled_turns(studies: Sequence[Study]) -> _Turns:
    parts = []
    for each in studies:
        previous = np.append(UNLABELLED, each.roles)[:-1]
        context = np.where(previous == UNLABELLED, NO_CONTEXT, previous)
        columns = (each.roles, context, each.floor.formal, each.floor.seconds, each.floor.z)
        parts.append([column[each.roles != UNLABELLED] for column in columns])
    return _Turns(*map(np.concatenate, zip(*parts, strict=True)))


def _trained_on(studies: Sequence[Study], measured: Bools) -> str:
    meetings = f"{len(studies)} meeting{'s' * (len(studies) != 1)}"
    if heard := sum(each.has_audio for each in studies):
        return f"The turns of {meetings}, with prosody from the headset audio of {heard}."
    rate = ", with speech rate from their transcripts" if measured.any() else ""
    return f"The turn timing of {meetings}{rate}. No audio, so no pitch or loudness."
