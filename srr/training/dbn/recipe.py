"""From labelled meetings to Model 1, 2 or 3, or to one stream of Model 1 alone."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import product

import numpy as np

from srr.errors import ModelError
from srr.events import ROLES, ModelInfo
from srr.frames import Bools, Floats
from srr.roles.dbn import Dbn
from srr.roles.dbn.formal import CUE, NO_FORMAL_ROLE
from srr.roles.dbn.observations import Ints
from srr.roles.dbn.parameters import CONTEXTS, NO_BIASES, NO_CONTEXT, STREAMS, Parameters
from srr.roles.model import NEUTRAL, silent_are_neutral
from srr.training.dbn.distributions import MIN_TURNS, adapt, gamma, mixture, role_shares
from srr.training.dbn.examples import TrainingExamples, extract
from srr.training.dbn.tuning import tune
from srr.training.targets import UNLABELLED, Clip, ClipEstimate
from srr.turns.prosody import CUES, MEASURES

_EVEN = np.full(len(ROLES), 1 / len(ROLES))


@dataclass(frozen=True, slots=True)
class _LabelledTurns:
    """The labelled turns of every meeting. Each array has a row for each."""

    role: Ints
    context: Ints
    formal: Ints
    seconds: Floats
    z: Floats


@dataclass(frozen=True, slots=True)
class DbnRecipe:
    """The recipe of a 2011 model. Its fields choose the streams and the dependencies."""

    streams: tuple[str, ...] = STREAMS
    bigram: bool = True
    left_context: bool = False
    formal_roles: bool = False
    biases: bool = True
    """Also tune a bias for each speaker and each turn in a role, which the paper does not."""

    extract = staticmethod(extract)

    def fit(self, examples: Sequence[TrainingExamples], *, name: str, labels: str) -> Dbn:
        turns = _labelled_turns(examples)
        if len(turns.role) < MIN_TURNS:
            raise ModelError(
                f"Only {len(turns.role)} turns fall within the labels, and a model needs "
                f"{MIN_TURNS}. Label more, and check that the labels' times are in seconds."
            )
        measured = (~np.isnan(turns.z)).sum(axis=0) >= MIN_TURNS
        turns.z[:, ~measured] = np.nan
        windows = [window for each in examples for window in each.centred]
        floorless = [
            role
            for window in windows
            for person, role in enumerate(window.roles)
            if window.spoke[person] and person not in window.sequence.person and role != UNLABELLED
        ]
        parameters = Parameters(
            self._transitions(turns),
            *self._durations(turns),
            *self._prosody(turns),
            measured=measured,
            scales=np.isin(STREAMS, self.streams) * np.array([1.0, 1.0, measured.any()]),
            floorless=role_shares(np.array(floorless, np.int64), _EVEN),
            **NO_BIASES,
        )
        meetings = [[(w.sequence, w.roles) for w in each.centred] for each in examples]
        parameters = tune(parameters, meetings, biases=self.biases)
        cues = self._cues(turns, measured & (parameters.scales[-1] > 0))
        trained_on = _trained_on(examples, measured)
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
            meetings=[each.meeting for each in examples],
            describes="middle",
        )
        return Dbn(info, asdict(parameters))

    def predict(self, model: Dbn, examples: TrainingExamples) -> dict[Clip, ClipEstimate]:
        estimates = {}
        for clip, window in examples.tested.items():
            best, p = model.decode(window.sequence, len(window.spoke))
            best[~window.spoke], p = NEUTRAL, silent_are_neutral(p, window.spoke)
            estimates[clip] = ClipEstimate(p, best if examples.as_in_paper else p.argmax(axis=1))
        return estimates

    def _transitions(self, turns: _LabelledTurns) -> Floats:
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

    def _durations(self, turns: _LabelledTurns) -> tuple[Floats, Floats]:
        table, overall = np.zeros((CONTEXTS, len(ROLES), 2)), gamma(turns.seconds)
        for role in range(len(ROLES)):
            table[:, role] = alone = gamma(turns.seconds[turns.role == role], overall)
            for context in range(NO_CONTEXT * self.left_context):
                fits = (turns.role == role) & (turns.context == context)
                table[context, role] = gamma(turns.seconds[fits], alone)
        return table[..., 0], table[..., 1]

    def _prosody(self, turns: _LabelledTurns) -> tuple[Floats, Floats, Floats]:
        mixtures = [mixture(turns.z[turns.role == role]) for role in range(len(ROLES))]
        weights, means, variances = map(np.array, zip(*mixtures, strict=True))
        weights, means = np.array([weights] * CONTEXTS), np.array([means] * CONTEXTS)
        for context, role in product(range(NO_CONTEXT * self.left_context), range(len(ROLES))):
            z = turns.z[(turns.role == role) & (turns.context == context)]
            weights[context, role], means[context, role] = adapt(z, *mixtures[role])
        return weights, means, variances

    def _cues(self, turns: _LabelledTurns, used: Bools) -> list[str]:
        sides = {measure.partition("_")[0] for measure in np.array(MEASURES)[used]}
        formal = self.formal_roles and (turns.formal != NO_FORMAL_ROLE).any()
        prosody = [cue for prefix, cue in CUES.items() if prefix in sides]
        return ["turn timing", *prosody, *([CUE] if formal else [])]


def _labelled_turns(examples: Sequence[TrainingExamples]) -> _LabelledTurns:
    parts = []
    for each in examples:
        previous = np.append(UNLABELLED, each.roles)[:-1]
        context = np.where(previous == UNLABELLED, NO_CONTEXT, previous)
        columns = (
            each.roles,
            context,
            each.sequence.formal,
            each.sequence.seconds,
            each.sequence.z,
        )
        parts.append([column[each.roles != UNLABELLED] for column in columns])
    return _LabelledTurns(*map(np.concatenate, zip(*parts, strict=True)))


def _trained_on(examples: Sequence[TrainingExamples], measured: Bools) -> str:
    meetings = f"{len(examples)} meeting{'s' * (len(examples) != 1)}"
    if heard := sum(each.has_audio for each in examples):
        return f"The turns of {meetings}, with prosody from the headset audio of {heard}."
    rate = ", with speech rate from their transcripts" if measured.any() else ""
    return f"The turn timing of {meetings}{rate}. No audio, so no pitch or loudness."
