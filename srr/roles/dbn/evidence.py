"""Evidence for the 2011 models: the likelihood's terms that most favour a role, in words."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np

from srr.events import ROLES
from srr.frames import Floats
from srr.roles.dbn.decoder import Factors
from srr.roles.dbn.formal import FORMAL_ROLES, NO_FORMAL_ROLE
from srr.roles.dbn.observations import Ints, TurnSequence
from srr.roles.dbn.parameters import Parameters
from srr.turns.prosody import MEASURES

MOST = 2
LEAST_MARGIN = 0.02
"""The smallest gain in log-odds that counts as a reason."""
NOTICEABLE = 0.25
"""The z-score from which prosody is called higher or lower than usual."""
# For each side of prosody: its measures' prefix, the one that is worded, and low, usual and high.
_MANNERS = (
    ("f0", "f0_median", ("lower than usual", "at their usual pitch", "higher than usual")),
    (
        "energy",
        "energy_mean",
        ("more softly than usual", "as loudly as usual", "louder than usual"),
    ),
    (
        "speech",
        "speech_rate",
        ("more slowly than usual", "at their usual pace", "faster than usual"),
    ),
)

_Wording = Callable[[int], str]


def explain(parameters: Parameters, sequence: TurnSequence, roles: Ints) -> list[list[str]]:
    """For each holder, the terms that most raise their role over the rest, given the others'."""
    margins, wordings = [], []
    for scores, wording in _terms(parameters, sequence, roles):
        local = Factors.gather(sequence, scores).beside(roles)
        own = local[np.arange(len(roles)), roles]
        margins.append(own - (local.sum(axis=1) - own) / (len(ROLES) - 1))
        wordings.append(wording)
    evidence = []
    for person, margin in zip(sequence.holders, np.transpose(margins), strict=True):
        words = (
            wordings[term](person) for term in np.argsort(-margin) if margin[term] >= LEAST_MARGIN
        )
        evidence.append(
            [*islice(filter(None, words), MOST)] or ["Their turns say little either way"]
        )
    return evidence


def _terms(
    parameters: Parameters, sequence: TurnSequence, roles: Ints
) -> Iterator[tuple[Floats, _Wording]]:
    """Each scaled term's score for every turn, and how to word it for a person."""
    turns, duration, prosody = parameters.scales
    informal = parameters.turns(
        replace(sequence, formal=np.full_like(sequence.formal, NO_FORMAL_ROLE))
    )
    order = turns * informal + parameters.biases(sequence)
    yield order, partial(_order, sequence, dict(zip(sequence.holders, roles, strict=True)))
    yield turns * (parameters.turns(sequence) - informal), partial(_formal_role, sequence)
    yield duration * parameters.duration(sequence), partial(_length, sequence)
    for prefix, worded, words in _MANNERS:
        side = np.char.startswith(MEASURES, prefix) & (parameters.measured > 0)
        if side.any():
            alone = replace(sequence, z=np.where(side, sequence.z, np.nan))
            yield prosody * parameters.prosody(alone), partial(_manner, sequence, worded, words)


def _order(sequence: TurnSequence, role_of: dict[int, int], person: int) -> str:
    mine = np.flatnonzero(sequence.person == person)
    if len(mine) == 1 and mine[0] == 0:
        return "Had the floor once, at the start"
    before = sequence.person[mine[mine > 0] - 1].tolist()
    after = ["a pause of their own" if p == person else _someone(role_of[p]) for p in before]
    most = max(after, key=after.count)
    if len(mine) == 1:
        return f"Took one turn, after {most}"
    return f"Took {len(mine)} turns, most often after {most}"


def _someone(role: int) -> str:
    return "someone Neutral" if ROLES[role] == "neutral" else f"a {ROLES[role].title()}"


def _formal_role(sequence: TurnSequence, person: int) -> str:
    formal = sequence.formal[sequence.person == person][0]
    return "" if formal == NO_FORMAL_ROLE else f"Is the {list(FORMAL_ROLES.values())[formal]}"


def _length(sequence: TurnSequence, person: int) -> str:
    seconds = sequence.seconds[sequence.person == person]
    if len(seconds) == 1:
        return f"Their one turn lasted {seconds[0]:.1f} s"
    return f"Their turns lasted {seconds.mean():.1f} s on average"


def _manner(sequence: TurnSequence, measure: str, words: tuple[str, str, str], person: int) -> str:
    z = sequence.z[sequence.person == person, MEASURES.index(measure)]
    if np.isnan(z).all():
        return ""
    mean = float(np.nanmean(z))
    return f"Spoke {words[(mean > -NOTICEABLE) + (mean > NOTICEABLE)]}"
